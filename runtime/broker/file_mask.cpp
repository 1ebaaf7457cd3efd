#include "broker/file_mask.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <vector>

#include "net/url.hpp"

namespace patchbay::broker {
namespace {

struct Find {
  std::string_view text;
  std::string_view stand_in;
  std::size_t next = 0;
};

/// The length of the key that `text` starts with, or of a telling part of one. Otherwise 0.
std::size_t key_bytes(std::string_view text) {
  constexpr std::size_t telling_digits = 8;
  const std::string_view rest = text.substr(grant_key_prefix.size(), grant_key_digits);
  const std::size_t digits = std::min(rest.find_first_not_of("0123456789abcdef"), rest.size());
  return digits < telling_digits ? 0 : grant_key_prefix.size() + digits;
}

std::string_view without_slash(std::string_view text) {
  return text.substr(0, text.size() - 1);
}

}  // namespace

void FileMask::hide_address(std::string_view url) {
  hide(without_slash(url), without_slash(file_link_prefix));
  hide(net::encode_segment(without_slash(url)), without_slash(file_link_prefix));
}

void FileMask::hide_folder(std::string_view folder) {
  hide(std::string(folder) + '/', "");
  hide(folder, ".");
}

void FileMask::hide(std::string_view text, std::string_view stand_in) {
  // JSON may escape a slash, and may itself stand in a JSON string.
  for (const char* slash : {"/", R"(\/)", R"(\\/)", R"(\\\/)"}) {
    const std::string spelling = boost::algorithm::replace_all_copy(std::string(text), "/", slash);
    longest_bytes_ = std::max(longest_bytes_, spelling.size());
    stand_ins_.emplace(spelling, stand_in);
  }
}

std::string FileMask::apply(std::string_view text) const {
  std::string masked;
  mask_start(text, text.size(), masked);
  return masked;
}

std::string FileMask::take(std::string& text) const {
  std::string masked;
  text.erase(0, mask_start(text, text.size() - std::min(text.size(), longest_bytes_), masked));
  return masked;
}

// Masks all that starts before `end`, and gives how far that took it.
std::size_t FileMask::mask_start(std::string_view text, std::size_t end,
                                 std::string& masked) const {
  std::vector<Find> finds{{grant_key_prefix, "[hidden]", text.find(grant_key_prefix)}};
  for (const auto& [hidden, stand_in] : stand_ins_) {
    finds.push_back({hidden, stand_in, text.find(hidden)});
  }
  std::size_t done = 0;
  while (true) {
    Find& first = *std::ranges::min_element(
        finds, {}, [](const Find& find) { return std::pair(find.next, -std::ssize(find.text)); });
    if (first.next >= end) {
      break;
    }
    const std::size_t bytes =
        &first == finds.data() ? key_bytes(text.substr(first.next)) : first.text.size();
    if (bytes > 0 && first.next >= done) {
      masked.append(text, done, first.next - done).append(first.stand_in);
      done = first.next + bytes;
    }
    first.next = text.find(first.text, std::max(done, first.next + 1));
  }
  masked.append(text, done, end - std::min(done, end));
  return std::max(done, end);
}

}  // namespace patchbay::broker
