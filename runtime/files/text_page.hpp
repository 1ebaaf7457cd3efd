#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

/// A text file is UTF-8, or UTF-16 that says so in its first bytes. No other encoding can be told
/// for sure from the bytes.
namespace patchbay::files {

bool is_utf16(std::string_view file_start);

/// Some of a text file. In UTF-16 it starts at an even position.
struct Stretch {
  std::string_view bytes;
  bool is_first = true;
  bool is_last = true;
};

struct TextPage {
  std::string text;  ///< UTF-8, without a byte order mark, and with lines that end in LF.
  /// Where in the stretch the next page starts: after a line if there is one in its second half,
  /// and in any case after a whole character.
  std::size_t used_bytes = 0;
};

/// Nothing if it is in another encoding. The end of a character at the start of a later stretch is
/// passed over.
std::optional<TextPage> decode_page(std::string_view file_start, Stretch stretch);

}  // namespace patchbay::files
