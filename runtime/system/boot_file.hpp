#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "system/network.hpp"

namespace patchbay::system {

/// What patchbay.txt on the boot partition asks for.
struct BootFile {
  std::string setup_code;
  std::optional<Network> network;
  bool resets_password = false;

  bool operator==(const BootFile&) const = default;
};

/// Takes the file as any editor saves it. The message of a failure may be shown to anyone, so it
/// holds no text that could be the setup code.
Result<BootFile> parse_boot_file(std::string_view bytes);

}  // namespace patchbay::system
