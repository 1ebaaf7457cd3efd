#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace patchbay {

/// Whether a byte of UTF-8 is not the first of its character.
inline bool continues_character(char byte) {
  return (byte & 0xc0) == 0x80;
}

/// At most `max_bytes` of `text`, and no part of a character.
std::string_view cut_at_character(std::string_view text, std::size_t max_bytes);

std::size_t count_characters(std::string_view text);

/// `bytes` with U+FFFD for each malformed sequence. Past `max_bytes` it is cut, and ends in "…".
std::string valid_utf8(std::string_view bytes, std::size_t max_bytes = std::string_view::npos);

/// The same on one line that is safe for a log or a terminal: control characters become spaces.
std::string printable(std::string_view bytes, std::size_t max_bytes = std::string_view::npos);

/// Checks text that arrives in pieces, which may part in the middle of a character.
class Utf8Check {
 public:
  /// Gives false once a malformed sequence has come.
  [[nodiscard]] bool feed(std::string_view piece);

 private:
  std::string unfinished_;
};

/// A size for a message: "2 GiB", "64 MiB", "16 KiB", "100 bytes".
std::string describe_bytes(std::uint64_t bytes);

/// Compares as HTTP does, ignoring the case of ASCII letters.
bool equals_ignoring_case(std::string_view left, std::string_view right);

void append_number(std::string& out, std::uint64_t number);

/// The number that is the whole of `text`, if it is one and fits.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

}  // namespace patchbay
