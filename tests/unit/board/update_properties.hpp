#pragma once

#include "../core/property.hpp"
#include "board/update_reader.hpp"
#include "storage/bytes.hpp"
#include "storage/refusal.hpp"
#include "updates.hpp"

namespace patchbay::testing {

/// For any `bytes`: they are refused, or are a manifest that survives being written again.
inline void check_manifest(std::string_view bytes) {
  const auto manifest = board::decode_manifest(bytes);
  if (!manifest) {
    return;
  }
  require(board::decode_manifest(encode(*manifest)) == manifest, "It reads back the same.");
  for (const board::Part& part : manifest->parts) {
    const std::uint64_t room = part.chunks.size() * std::uint64_t{board::chunk_bytes};
    require(part.size_bytes <= room && room - part.size_bytes < board::chunk_bytes,
            "The chunks cover every byte of their part, and no more.");
  }
}

/// The parts of an update. Nothing if it is refused.
inline std::optional<Contents> unpack(std::string_view update, const board::PublicKey& trusted,
                                      Cuts cuts = Cuts::none) {
  Contents contents;
  const auto write = [&](std::size_t part, std::uint64_t position, std::string_view bytes) {
    require(position == contents.at(part).size(), "A part comes in order.");
    contents.at(part) += bytes;
  };
  board::UpdateReader reader({trusted}, {.write = write});
  try {
    feed_in_pieces(update, cuts, [&](std::string_view piece) { reader.feed(piece); });
    reader.finish();
  } catch (const storage::Refusal&) {
    return std::nullopt;
  }
  return contents;
}

/// For any `bytes`: as a file they are refused. Under a good signature, as its manifest and its
/// chunks, they are refused or unpack to what the manifest says.
inline void check_update(std::string_view bytes) {
  static const auto key = board::SigningKey::generate();
  require(!unpack(bytes, key.public_key()), "What our key has not signed is refused.");

  const std::string_view manifest =
      bytes.substr(0, bytes.find("\x28\xb5\x2f\xfd"));  // zstd's magic
  const std::string head = std::string(board::update_magic) + storage::encode_u32(1) +
                           storage::encode_u32(manifest.size()) + storage::encode_u32(1) +
                           key.public_key().bytes + std::string(manifest);
  if (const auto contents = unpack(
          head + key.sign(head) + std::string(bytes.substr(manifest.size())), key.public_key())) {
    const board::Manifest stated = board::decode_manifest(manifest).value();
    for (std::size_t part = 0; part < contents->size(); ++part) {
      require(board::Hasher().add(contents->at(part)).finish() == stated.parts.at(part).digest,
              "A part is what was signed.");
    }
  }
}

}  // namespace patchbay::testing
