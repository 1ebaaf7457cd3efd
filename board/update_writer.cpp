#include "board/update_writer.hpp"

#include <zstd.h>

#include <format>

#include "board/chunks.hpp"
#include "storage/bytes.hpp"
#include "storage/refusal.hpp"

namespace patchbay::board {
namespace {

using storage::encode_u32;
using storage::Refusal;

constexpr int compression_level = 9;

std::string pack(std::string_view chunk) {
  std::string packed(ZSTD_compressBound(chunk.size()), '\0');
  const std::size_t size =
      ZSTD_compress(packed.data(), packed.size(), chunk.data(), chunk.size(), compression_level);
  if (ZSTD_isError(size) != 0) {
    throw std::runtime_error(std::format("zstd failed: {}.", ZSTD_getErrorName(size)));
  }
  packed.resize(size);
  return packed;
}

Part describe(const Device& source, std::string_view name) {
  if (source.size_bytes() == 0) {
    throw Refusal(std::format("The {} is empty.", name));
  }
  Part part{.size_bytes = source.size_bytes()};
  Hasher whole;
  read_chunks(source, part.size_bytes, [&](std::string_view chunk) {
    whole.add(chunk);
    const std::string packed = pack(chunk);
    part.chunks.emplace_back(packed.size(), Hasher().add(packed).finish());
  });
  part.digest = whole.finish();
  return part;
}

}  // namespace

void write_update(const std::string& board, const Release& release,
                  const ByPart<std::shared_ptr<Device>>& parts, std::span<const SigningKey> keys,
                  const std::function<void(std::string_view)>& output) {
  if (!is_label(board) || !is_label(release.version)) {
    throw Refusal("The board and the version each take 1 to 64 letters, digits and .+~_-");
  }
  if (keys.empty() || keys.size() > most_signers) {
    throw Refusal(std::format("An update takes 1 to {} keys.", most_signers));
  }
  Manifest manifest{board, release};
  std::ranges::transform(parts, part_names, manifest.parts.begin(),
                         [](const auto& part, auto name) { return describe(*part, name); });
  const std::string encoded = encode(manifest);

  std::string head = std::string(update_magic) + encode_u32(update_format) +
                     encode_u32(encoded.size()) + encode_u32(keys.size());
  for (const SigningKey& key : keys) {
    head += key.public_key().bytes;
  }
  head += encoded;
  output(head);
  for (const SigningKey& key : keys) {
    output(key.sign(head));
  }
  // Packing a second time gives the same bytes, and spares holding them all.
  for (const auto& part : parts) {
    read_chunks(*part, part->size_bytes(), [&](std::string_view chunk) { output(pack(chunk)); });
  }
}

}  // namespace patchbay::board
