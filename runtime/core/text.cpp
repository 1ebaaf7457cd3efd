#include "core/text.hpp"

#include <utf8.h>

#include <algorithm>
#include <array>
#include <format>
#include <numeric>
#include <ranges>
#include <utility>

#include "core/limits.hpp"

namespace patchbay {

std::string_view cut_at_character(std::string_view text, std::size_t max_bytes) {
  while (max_bytes > 0 && max_bytes < text.size() && continues_character(text[max_bytes])) {
    --max_bytes;
  }
  return text.substr(0, max_bytes);
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::string valid_utf8(std::string_view bytes, std::size_t max_bytes) {
  const std::string_view kept = cut_at_character(bytes, max_bytes);
  return utf8::replace_invalid(kept) + (kept.size() < bytes.size() ? "…" : "");
}

std::string printable(std::string_view bytes, std::size_t max_bytes) {
  std::u32string characters = utf8::utf8to32(valid_utf8(bytes, max_bytes));
  const auto is_control = [](char32_t c) { return c < 0x20 || (c >= 0x7f && c < 0xa0); };
  std::ranges::replace_if(characters, is_control, U' ');
  return utf8::utf32to8(characters);
}

bool Utf8Check::feed(std::string_view piece) {
  const bool is_ascii =
      (std::accumulate(piece.begin(), piece.end(), '\0', std::bit_or<>()) & 0x80) == 0;
  if (is_ascii && unfinished_.empty()) {
    return true;
  }
  const std::string text = std::exchange(unfinished_, {}).append(piece);
  unfinished_.assign(utf8::find_invalid(text.begin(), text.end()), text.end());
  return unfinished_.size() < 4 &&
         std::ranges::all_of(unfinished_ | std::views::drop(1), continues_character);
}

std::string describe_bytes(std::uint64_t bytes) {
  if (constexpr std::uint64_t gib = 1024 * limits::mib; bytes > gib && bytes % gib == 0) {
    return std::format("{} GiB", bytes / gib);
  }
  if (bytes >= 10 * limits::mib || (bytes >= limits::mib && bytes % limits::mib == 0)) {
    return std::format("{} MiB", bytes / limits::mib);
  }
  if (bytes >= limits::kib) {
    return std::format("{} KiB", bytes / limits::kib);
  }
  return std::format("{} bytes", bytes);
}

void append_number(std::string& out, std::uint64_t number) {
  std::array<char, 20> digits{};
  out.append(digits.begin(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

bool equals_ignoring_case(std::string_view left, std::string_view right) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : int{c}; };
  return std::ranges::equal(left, right, {}, lower, lower);
}

}  // namespace patchbay
