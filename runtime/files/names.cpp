#include "files/names.hpp"

#include <utf8.h>

#include <boost/algorithm/string/trim.hpp>

#include "core/limits.hpp"
#include "core/text.hpp"

namespace patchbay::files {
namespace {

/// With one of these, a name that ends in ".exe" can be made to look like a PDF file's.
bool overrides_direction(char32_t character) {
  return (character >= 0x202a && character <= 0x202e) ||
         (character >= 0x2066 && character <= 0x2069);
}

}  // namespace

Result<std::string> clean_name(std::string_view given) {
  std::u32string characters = utf8::utf8to32(printable(given));
  std::erase_if(characters, overrides_direction);
  const std::string name = boost::algorithm::trim_copy(utf8::utf32to8(characters));
  if (name.find_first_not_of('.') == std::string::npos ||
      name.find_first_of("/\\") != std::string::npos) {
    return fail(Fault::invalid,
                "A file needs a name that is more than dots, and has no slash or backslash.");
  }
  return numbered_name(name, 1);
}

std::string numbered_name(std::string_view name, std::size_t number) {
  constexpr std::size_t longest_extension = 16;
  std::size_t dot = name.rfind('.');
  if (dot == 0 || dot == std::string_view::npos || name.size() - dot > longest_extension) {
    dot = name.size();
  }
  const std::string end = (number > 1 ? std::format(" ({})", number) : "").append(name.substr(dot));
  return std::string(cut_at_character(name.substr(0, dot), limits::file_name_bytes - end.size())) +
         end;
}

}  // namespace patchbay::files
