#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

namespace patchbay::broker {

/// The key of a grant is this, and so many lower-case hexadecimal digits. So one is known for what
/// it is wherever it turns up, however long ago it was given out.
inline constexpr std::string_view grant_key_prefix = "pbf_";
inline constexpr std::size_t grant_key_digits = 40;

/// What stands before a chat file's name in a link to it.
inline constexpr std::string_view file_link_prefix = "patchbay://files/";

/// Takes out of a server's text, or JSON, what it was told in order to reach a chat's files: every
/// key, and the addresses and folders that are named to it.
class FileMask {
 public:
  /// `url` ends in a slash. What follows it becomes a link.
  void hide_address(std::string_view url);
  /// A path in it becomes a bare name.
  void hide_folder(std::string_view folder);

  [[nodiscard]] std::string apply(std::string_view text) const;

  /// For text in pieces. It removes from the front of `text` all that more text could not change,
  /// and gives that, masked. What it leaves is no longer than the longest thing that it hides.
  std::string take(std::string& text) const;

 private:
  void hide(std::string_view text, std::string_view stand_in);
  std::size_t mask_start(std::string_view text, std::size_t end, std::string& masked) const;

  std::map<std::string, std::string> stand_ins_;
  std::size_t longest_bytes_ = grant_key_prefix.size() + grant_key_digits;
};

}  // namespace patchbay::broker
