#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace patchbay::files {

/// A string or a number in a call's arguments that is short enough to name a file or a job.
struct Argument {
  std::string parameter;  ///< The keys that lead to it, joined by dots. Arrays add nothing.
  std::string value;
  std::string_view json;  ///< Where it stands in the arguments.

  [[nodiscard]] bool is_string() const { return json.starts_with('"'); }
};

/// The first `limits::named_values` of them, at any depth, in their order.
std::vector<Argument> short_arguments(std::string_view arguments);

/// The name of the member `key` of `parameter`, which is empty for the arguments themselves.
std::string inner_parameter(std::string_view parameter, std::string_view key);

}  // namespace patchbay::files
