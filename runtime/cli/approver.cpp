#include "cli/approver.hpp"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "cli/standard_streams.hpp"
#include "cli/views.hpp"
#include "core/text.hpp"

namespace patchbay::cli {
namespace {

using views::field;

/// Standard input may hold the prompt, so answers come from the terminal itself. A question that
/// went to a redirected standard error would never be seen.
Descriptor open_terminal() {
  return Descriptor(::isatty(STDERR_FILENO) != 0 ? ::open("/dev/tty", O_RDONLY | O_CLOEXEC) : -1);
}

std::string question(const json::value& approval) {
  const std::string arguments = field(approval, "/arguments");
  const auto all_bytes = approval.at("argumentBytes").to_number<std::size_t>();
  const std::string unseen =
      all_bytes > arguments.size()
          ? std::format("\n  and {} more, not shown", describe_bytes(all_bytes - arguments.size()))
          : "";
  std::string files;
  for (const json::value& name : approval.at("files").as_array()) {
    files += "\nand will see the file " + printable(name.as_string());
  }
  const bool can_remember = approval.at("canRemember").as_bool();
  return std::format(
      "{} wants to run with\n  {}{}{}\nAllow it? [y]es, {}[N]o: ", tool_label(approval),
      printable(arguments), unseen, files, can_remember ? "for this [c]hat, [a]lways, " : "");
}

std::string_view decision_for(const std::string& typed, const json::value& approval) {
  const std::string word = boost::to_lower_copy(boost::trim_copy(typed));
  const auto is = [&](std::string_view answer) {
    return !word.empty() && answer.starts_with(word);
  };
  if (approval.at("canRemember").as_bool() && (is("chat") || is("always"))) {
    return is("chat") ? "chat" : "always";
  }
  return is("yes") ? "once" : "decline";
}

}  // namespace

Approver::Approver(const ApiClient& api, TurnPrinter& printer)
    : api_(api), printer_(printer), terminal_(open_terminal()) {}

void Approver::update(const json::value& message_id, const json::value& approval) {
  const auto id = message_id.to_number<std::int64_t>();
  if (asked_ == id && pending_.at(id) != approval) {
    withdraw();
  }
  if (approval.is_null()) {
    pending_.erase(id);
  } else {
    pending_[id] = approval;
  }
}

Result<> Approver::ask_next() {
  Result<> declined;
  while (declined && !asked_ && !pending_.empty()) {
    const auto& [message_id, approval] = *pending_.begin();
    if (terminal_) {
      // What was typed before the question is no answer to it.
      ::tcflush(terminal_.get(), TCIFLUSH);
      printer_.open_question(question(approval));
      asked_ = message_id;
    } else {
      printer_.note(std::format("{} needs approval, and there is no terminal to ask at.",
                                tool_label(approval)));
      declined = decide(message_id, "decline");
    }
  }
  return declined;
}

Result<> Approver::read_answer() {
  std::array<char, 64> line{};
  const ssize_t bytes = std::max<ssize_t>(::read(terminal_.get(), line.data(), line.size()), 0);
  const std::string typed(line.begin(), line.begin() + bytes);
  const std::int64_t message_id = std::exchange(asked_, std::nullopt).value();
  write_error(typed.ends_with('\n') ? "" : "\n");
  printer_.close_question();
  return decide(message_id, decision_for(typed, pending_.at(message_id)));
}

void Approver::clear() {
  withdraw();
  pending_.clear();
}

void Approver::withdraw() {
  if (std::exchange(asked_, std::nullopt)) {
    write_error("(no longer waiting)\n");
    printer_.close_question();
  }
}

Result<> Approver::decide(std::int64_t message_id, std::string_view decision) {
  const json::value approval = std::move(pending_.extract(message_id).mapped());
  if (decision == "chat" || decision == "always") {
    // The appliance releases these too, but its word of that would come after the next question.
    std::erase_if(pending_, [&](const auto& other) {
      return other.second.at("server") == approval.at("server") &&
             other.second.at("tool") == approval.at("tool");
    });
  }
  const Result<json::value> answer = api_.call(
      "POST", item_path("approvals", field(approval, "/id")), json::object{{"decision", decision}});
  // It is not found if it was settled elsewhere a moment ago.
  return answer || answer.error().fault == Fault::not_found ? Result<>() : fail(answer);
}

}  // namespace patchbay::cli
