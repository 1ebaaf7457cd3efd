#pragma once

#include "../core/property.hpp"
#include "core/text.hpp"
#include "system/boot_file.hpp"

namespace patchbay::testing {

/// For any `bytes`: they are refused in one printable line, or give only what is safe to pass on.
inline void check_boot_file(std::string_view bytes) {
  const auto file = system::parse_boot_file(bytes);
  const std::string& text = file ? file->setup_code : file.error().message;
  require(printable(text) == text, "What is shown is one printable line.");
  if (!file || !file->network) {
    return;
  }
  const system::Network& network = *file->network;
  require(system::normalize(network) == network, "A network is in its one form.");
  std::string words = network.address + network.gateway;
  for (const std::string& server : network.dns) {
    words += server;
  }
  require(words.find_first_not_of("0123456789./") == std::string::npos,
          "The control program gets nothing but addresses.");
}

}  // namespace patchbay::testing
