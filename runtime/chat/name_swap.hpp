#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "broker/tool.hpp"
#include "files/arguments.hpp"
#include "files/staged_folder.hpp"
#include "storage/server_record.hpp"

/// A server that knows nothing of grants is given a path, a link or base64 for a file's name.
namespace patchbay::chat {

/// A place in a call's arguments where a chat file is named.
struct Mention {
  files::Argument argument;
  storage::FileRecord file;
  storage::FileForm form = storage::FileForm::name;
};

/// Gives each its form, and drops those that stay names. If that leaves it in doubt whether the
/// tool can get at a file, it gives a sentence on that.
std::string choose_forms(const storage::ServerRecord& server, const broker::Tool& tool,
                         std::vector<Mention>& mentions);

/// What it refers to must outlive write().
struct NameSwap {
  files::Files& files;
  std::string_view arguments;
  std::span<const Mention> mentions;
  /// Each is needed only if a mention has that form.
  std::string_view url;
  std::string key;
  files::StagedFolder* folder = nullptr;

  /// Writes the arguments with the stand-ins. All else keeps its bytes.
  Task<Result<>> write(Spool* spool, std::stop_token stop) const;
};

}  // namespace patchbay::chat
