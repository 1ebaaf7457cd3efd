#pragma once

#include <string>
#include <string_view>

#include "../core/property.hpp"
#include "broker/file_mask.hpp"
#include "chat/job_signs.hpp"
#include "files/parameter_forms.hpp"

namespace patchbay::testing {

inline constexpr std::string_view grant_key = "pbf_0123456789abcdef0123456789abcdef01234567";

/// For any `text`: it is masked the same in any pieces, and then holds no key.
inline std::string check_mask(std::string_view text) {
  broker::FileMask mask;
  mask.hide_address("http://a:1/files/v1/");
  mask.hide_folder("/run/files/x");
  const std::string masked = same_for_all_cuts([&](Cuts cuts) {
    std::string taken;
    std::string held;
    feed_in_pieces(text, cuts, [&](std::string_view piece) { taken += mask.take(held += piece); });
    return taken + mask.apply(held);
  });
  require(masked == mask.apply(text), "Pieces are masked as the whole is.");
  require(text.contains("/run/files/x") || !masked.contains(grant_key), "No key is left.");
  return masked;
}

/// For any `text`, as a result, as arguments and as a schema: what is found in it stands in it.
inline void check_signs(std::string_view text) {
  const chat::JobSign sign =
      chat::read_job_sign({.blocks{{.type = "text", .text = std::string(text)}}});
  require(text.contains('\\') || text.contains(sign.id), "A job's id is the result's.");
  for (const files::Argument& argument : files::short_arguments(text)) {
    require(argument.json.begin() >= text.begin() && argument.json.end() <= text.end(),
            "An argument lies in the arguments.");
  }
  require(text.contains("string") || files::parameter_forms(text).empty(),
          "Only strings have forms.");
}

}  // namespace patchbay::testing
