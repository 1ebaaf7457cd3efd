#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "chat/output_builder.hpp"
#include "mcp/result_sink.hpp"

namespace patchbay::chat {

/// The chat's sink for a result: it masks and decodes the content as it streams, for an
/// OutputBuilder.
class ResultReader final : public mcp::ResultSink {
 public:
  ResultReader(OutputBuilder& output, const broker::FileMask& mask,
               std::function<void(const RawJson&)> on_progress);
  ResultReader(const ResultReader&) = delete;
  ResultReader& operator=(const ResultReader&) = delete;
  ~ResultReader() override;

  void begin_member(JsonKey key, char first) override;
  void append(std::string_view bytes) override;
  void end_member() override;
  void progress(const RawJson& params) override { on_progress_(params); }
  [[nodiscard]] bool needs_flush() const override { return output_.needs_flush(); }
  Task<Result<>> flush() override { return output_.flush(); }

 private:
  enum class Member : std::uint8_t { other, content, structure };
  struct Parser;

  void decode(std::string_view bytes);

  OutputBuilder& output_;
  const broker::FileMask& mask_;
  std::string unmasked_;
  std::function<void(const RawJson&)> on_progress_;
  Member member_ = Member::other;
  std::unique_ptr<Parser> parser_;
};

}  // namespace patchbay::chat
