#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.hpp"

/// A chat file keeps its name, in any script, as far as that is safe to show and to save under.
namespace patchbay::files {

/// Fails as `invalid` if `given` is empty or could lead into another folder.
Result<std::string> clean_name(std::string_view given);

/// "report.pdf" for 1, "report (2).pdf" for 2, and so on, within `limits::file_name_bytes`.
std::string numbered_name(std::string_view name, std::size_t number);

}  // namespace patchbay::files
