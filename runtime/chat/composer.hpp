#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <map>
#include <optional>
#include <set>
#include "chat/archive.hpp"
#include "chat/providers.hpp"
#include "chat/toolbox.hpp"
#include "core/spool.hpp"
#include "files/files.hpp"

namespace patchbay::chat {

/// The files whose content a model is given, by their ids.
struct ShownFiles {
  std::map<std::int64_t, storage::FileRecord> images;
  /// Only for a model that lacks the reading tool.
  std::optional<std::set<std::int64_t>> texts;
};

/// What a model is to be asked. What it refers to must outlive the composing.
struct Prompt {
  const ModelChoice* choice = nullptr;
  std::string_view instructions;
  const ToolOffer* offer = nullptr;
  storage::MessageStore::Range history;
  ShownFiles shown;
};

/// Writes one request to a provider into a spool, straight from storage.
class Composer {
 public:
  Composer(Archive& archive, files::Files& files, SpoolArea& spools, std::stop_token stop)
      : archive_(archive),
        files_(files),
        budget_(spools.budget),
        stop_(std::move(stop)),
        body_(spools) {}

  Task<Result<>> compose(const Prompt* prompt);

  [[nodiscard]] const Spool& body() const { return body_; }

  /// Stands for all that must stay the same for the answer's native part to be given back.
  [[nodiscard]] const std::string& native_key() const { return native_key_; }

 private:
  Task<Result<>> write_user(llm::RequestWriter* writer, storage::MessageRecord message);
  Task<Result<std::string>> inline_text(storage::FileRecord file);
  void write_other(llm::RequestWriter& writer, storage::MessageRecord message) const;
  Task<Result<>> move_part();
  Task<Result<>> write_image(std::int64_t file_id);

  Archive& archive_;
  files::Files& files_;
  MemoryBudget& budget_;
  std::stop_token stop_;
  Spool body_;
  const ShownFiles* shown_ = nullptr;
  Lease lease_{budget_, MemoryBudget::Need::ordinary};
  llm::RequestPart part_;
  std::string native_key_;
};

}  // namespace patchbay::chat
