#include "core/log.hpp"

#include <deque>
#include <iostream>
#include <mutex>

#include "core/clock.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace patchbay::log {
namespace {

struct Entry {
  std::int64_t time_ms;
  std::string line;
};

std::mutex entries_mutex;
std::deque<Entry> entries;

}  // namespace

void write(std::string_view level, std::string_view text) {
  const std::string line = std::format("{}: {}", level, printable(text));
  std::cerr << line + '\n';
  const std::scoped_lock lock(entries_mutex);
  if (entries.size() == limits::log_lines) {
    entries.pop_front();
  }
  entries.emplace_back(unix_time_ms(), valid_utf8(line, limits::log_line_bytes));
}

std::vector<std::string> recent() {
  std::vector<std::string> lines;
  const std::scoped_lock lock(entries_mutex);
  for (const auto& [time_ms, line] : entries) {
    lines.push_back(std::format("{:%FT%TZ} {}", calendar_time(time_ms), line));
  }
  return lines;
}

}  // namespace patchbay::log
