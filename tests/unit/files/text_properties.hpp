#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "../core/property.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "files/names.hpp"
#include "files/text_page.hpp"

namespace patchbay::testing {

inline std::optional<std::string> read_in_pages(std::string_view file, std::size_t page_bytes) {
  std::string text;
  for (std::size_t offset = 0; offset < file.size();) {
    const auto page = files::decode_page(
        file, {file.substr(offset, page_bytes), offset == 0, offset + page_bytes >= file.size()});
    if (!page) {
      return std::nullopt;
    }
    require(page->used_bytes > 0, "Each page leads further.");
    text += page->text;
    offset += page->used_bytes;
  }
  return text;
}

/// For any `file`: it is refused, or gives the same text in pages of any size.
inline void check_text(std::string_view file) {
  const auto whole = read_in_pages(file, file.size());
  require(!whole || valid_utf8(*whole) == *whole, "Text is valid UTF-8.");
  for (const std::size_t page_bytes : {12, 14, 64}) {
    const auto paged = read_in_pages(file, page_bytes);
    require(!whole || paged == whole, "Pages add up to the whole.");
  }
}

/// For any `given`: it is refused, or gives a name that is safe to save under.
inline void check_name(std::string_view given) {
  if (const auto name = files::clean_name(given)) {
    for (const std::string& each : {*name, files::numbered_name(*name, 1000)}) {
      require(!each.empty() && each.size() <= limits::file_name_bytes, "A name has a fit length.");
      require(each == printable(each) && !each.contains('/') && each != "..", "A name is plain.");
    }
  }
}

}  // namespace patchbay::testing
