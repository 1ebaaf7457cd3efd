#pragma once

#include <openssl/types.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

namespace patchbay::board {

using Digest = std::array<std::uint8_t, 32>;

/// SHA-256 of bytes that come in pieces.
class Hasher {
 public:
  Hasher();

  Hasher& add(std::string_view bytes);

  /// Starts afresh afterwards.
  Digest finish();

 private:
  std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context_;
};

}  // namespace patchbay::board
