#include "mcp/task_reader.hpp"

#include <algorithm>
#include <array>

#include "mcp/transport.hpp"

namespace patchbay::mcp {

void TaskReader::begin_member(JsonKey key, char first) {
  constexpr std::array kept_keys{"taskId", "status", "statusMessage", "pollIntervalMs", "error"};
  if (std::ranges::any_of(kept_keys, [&](std::string_view kept) { return key == kept; })) {
    member_ = Member::kept;
    key_ = key.raw();
    value_.clear();
  } else if (of_ == Of::call) {
    member_ = Member::passed;
    sink_.begin_member(key, first);
  } else if (key == "result" && first == '{' && !result_) {
    member_ = Member::nested;
    std::ignore = result_.emplace(nullptr, &sink_).feed(R"({"result":)");
  } else {
    member_ = Member::skipped;
  }
}

void TaskReader::append(std::string_view bytes) {
  if (member_ == Member::passed) {
    sink_.append(bytes);
  } else if (member_ == Member::nested) {
    std::ignore = result_->feed(bytes);  // A failure stands until finish_result().
  } else if (member_ == Member::kept) {
    const bool fits = task_.size() + value_.size() + bytes.size() <= limits::held_bytes;
    member_ = fits ? Member::kept : Member::skipped;
    value_ += fits ? bytes : "";
  }
}

void TaskReader::end_member() {
  if (member_ == Member::passed) {
    sink_.end_member();
  } else if (member_ == Member::kept) {
    append_member(task_, key_, value_);
  }
}

Result<Answer> TaskReader::finish_result() {
  if (const auto whole = result_->feed("}").and_then([&] { return result_->finish(); }); !whole) {
    return broken_answer(whole.error());
  }
  return std::move(result_->message().answer);
}

}  // namespace patchbay::mcp
