#pragma once

#include <string>
#include <string_view>

namespace patchbay::files {

inline constexpr std::string_view unknown_type = "application/octet-stream";

/// What the extension of `name` stands for, or else `stated`. A browser states what its machine
/// has registered, which for a CSV file is often Excel.
std::string_view type_by_name(std::string_view name, std::string_view stated);

/// Whether a file is worth reading as text, in whatever encoding.
bool holds_text(std::string_view type, std::string_view first_bytes);

/// A file's type, in lower case and fit for a header. Where its first bytes show it to be an image,
/// they count for more than what was `stated`: providers refuse an image under the wrong type.
std::string media_type(std::string_view stated, std::string_view first_bytes);

/// Whether a browser can show or play it without running anything in it.
bool is_inert(std::string_view type);

/// With its dot, or empty for a type that has no usual one.
std::string_view extension_for(std::string_view type);

}  // namespace patchbay::files
