#pragma once

#include <format>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// One line on standard error for each entry, from any thread. The journal adds the time.
namespace patchbay::log {

/// Control characters in `text` are replaced, so that a peer's words cannot forge an entry.
void write(std::string_view level, std::string_view text);

/// The last `limits::log_lines` entries, oldest first, each with its time.
std::vector<std::string> recent();

template <class... Args>
void info(std::format_string<Args...> format, Args&&... args) {
  write("info", std::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void warning(std::format_string<Args...> format, Args&&... args) {
  write("warning", std::format(format, std::forward<Args>(args)...));
}

template <class... Args>
void error(std::format_string<Args...> format, Args&&... args) {
  write("error", std::format(format, std::forward<Args>(args)...));
}

}  // namespace patchbay::log
