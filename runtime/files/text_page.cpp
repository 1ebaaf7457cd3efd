#include "files/text_page.hpp"

#include <utf8.h>

#include <boost/algorithm/string/replace.hpp>

#include "core/text.hpp"

namespace patchbay::files {
namespace {

using patchbay::continues_character;

bool continues_character(char16_t unit) {
  return (unit & 0xfc00) == 0xdc00;
}

/// Where the page starts and ends in `units`.
template <class Unit>
std::pair<std::size_t, std::size_t> bounds(std::basic_string_view<Unit> units, bool is_last) {
  constexpr std::size_t most_continuations = 3;
  std::size_t first = 0;
  while (first < std::min(units.size(), most_continuations) && continues_character(units[first])) {
    ++first;
  }
  if (is_last || first == units.size()) {
    return {first, units.size()};
  }
  if (const std::size_t line = units.rfind(Unit{'\n'});
      line != units.npos && line >= units.size() / 2) {
    return {first, line + 1};
  }
  std::size_t end = units.size() - 1;
  while (end > first && units.size() - end <= most_continuations &&
         continues_character(units[end])) {
    --end;
  }
  return {first, end};
}

TextPage decode_utf8(Stretch stretch) {
  auto [first, end] = bounds(stretch.bytes, stretch.is_last);
  first = stretch.is_first ? 0 : first;
  const std::string_view text = stretch.bytes.substr(first, end - first);
  if (!utf8::is_valid(text)) {
    throw utf8::invalid_utf8(text.front());
  }
  return {std::string(text), end};
}

TextPage decode_utf16(Stretch stretch, bool is_big_endian) {
  std::u16string units;
  for (std::size_t index = 0; index + 1 < stretch.bytes.size(); index += 2) {
    const auto byte = [&](bool is_second) -> unsigned char {
      return stretch.bytes[index + is_second];
    };
    units += static_cast<char16_t>(byte(!is_big_endian) << 8 | byte(is_big_endian));
  }
  const auto [first, end] = bounds(std::u16string_view(units), stretch.is_last);
  return {utf8::utf16to8(units.substr(first, end - first)),
          stretch.is_last ? stretch.bytes.size() : 2 * end};
}

}  // namespace

bool is_utf16(std::string_view file_start) {
  return file_start.starts_with("\xFF\xFE") || file_start.starts_with("\xFE\xFF");
}

std::optional<TextPage> decode_page(std::string_view file_start, Stretch stretch) {
  TextPage page;
  try {
    page = is_utf16(file_start) ? decode_utf16(stretch, file_start.starts_with('\xFE'))
                                : decode_utf8(stretch);
  } catch (const utf8::exception&) {
    return std::nullopt;
  }
  if (constexpr std::string_view mark = "\uFEFF"; stretch.is_first && page.text.starts_with(mark)) {
    page.text.erase(0, mark.size());
  }
  boost::algorithm::replace_all(page.text, "\r\n", "\n");
  std::ranges::replace(page.text, '\r', '\n');
  return page;
}

}  // namespace patchbay::files
