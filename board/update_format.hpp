#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

/// An update is, in this order:
///
///     the magic, and three 32-bit numbers: the format, the manifest's size, the signers' count
///     each signer's public key
///     the manifest
///     each signer's signature over all of the above
///     the chunks of the kernel and of the root, each a zstd frame
///
/// Every signature must hold and one signer be trusted, so no byte can change unnoticed.
namespace patchbay::board {

inline constexpr std::string_view update_magic = "PBFW";
inline constexpr std::uint32_t update_format = 1;
inline constexpr std::size_t update_header_bytes = update_magic.size() + (3 * 4);

/// What each chunk but a part's last unpacks to.
inline constexpr std::size_t chunk_bytes = 256 << 10;

/// Past these, an update is refused. Such a manifest describes about 1.5 GiB.
inline constexpr std::size_t most_manifest_bytes = 256 << 10;
inline constexpr std::size_t most_signers = 8;

}  // namespace patchbay::board
