#include "board/manifest.hpp"

#include <pb_decode.h>
#include <pb_encode.h>
#include <zstd.h>

#include <algorithm>
#include <locale>
#include <stdexcept>

#include "board/update_format.hpp"
#include "manifest.pb.h"
#include "storage/bytes.hpp"

namespace patchbay::board {
namespace {

using Chunks = std::vector<Chunk>;

constexpr std::size_t most_label_bytes = sizeof(patchbay_wire_Manifest::version) - 1;

ByPart<patchbay_wire_Part*> parts_of(patchbay_wire_Manifest& wire) {
  return {&wire.kernel, &wire.root};
}

bool write_chunks(pb_ostream_t* stream, const pb_field_t* field, void* const* chunks) {
  return std::ranges::all_of(*static_cast<const Chunks*>(*chunks), [&](const Chunk& chunk) {
    patchbay_wire_Chunk wire{.packed_bytes = chunk.packed_bytes};
    std::ranges::copy(chunk.digest, wire.sha256);
    return pb_encode_tag_for_field(stream, field) &&
           pb_encode_submessage(stream, patchbay_wire_Chunk_fields, &wire);
  });
}

bool read_chunk(pb_istream_t* stream, const pb_field_t* /*field*/, void** chunks) {
  patchbay_wire_Chunk wire{};
  // A chunk that is too short to hold a digest would take more memory than its bytes do.
  if (stream->bytes_left < sizeof(wire.sha256) ||
      !pb_decode(stream, patchbay_wire_Chunk_fields, &wire)) {
    return false;
  }
  static_cast<Chunks*>(*chunks)->emplace_back(wire.packed_bytes, std::to_array(wire.sha256));
  return wire.packed_bytes > 0 && wire.packed_bytes <= ZSTD_compressBound(chunk_bytes);
}

bool has_its_chunks(const Part& part) {
  return part.size_bytes > 0 && (part.size_bytes - 1) / chunk_bytes + 1 == part.chunks.size();
}

}  // namespace

bool is_label(std::string_view text) {
  const auto is_allowed = [](char character) {
    return std::isalnum(character, std::locale::classic()) ||
           std::string_view(".+~_-").contains(character);
  };
  return !text.empty() && text.size() <= most_label_bytes && std::ranges::all_of(text, is_allowed);
}

std::string encode(const Manifest& manifest) {
  patchbay_wire_Manifest wire{
      .security_counter = manifest.release.security_counter, .has_kernel = true, .has_root = true};
  manifest.board.copy(wire.board, most_label_bytes);
  manifest.release.version.copy(wire.version, most_label_bytes);
  for (std::size_t index = 0; index < part_names.size(); ++index) {
    const Part& part = manifest.parts.at(index);
    patchbay_wire_Part& wire_part = *parts_of(wire).at(index);
    wire_part.size_bytes = part.size_bytes;
    std::ranges::copy(part.digest, wire_part.sha256);
    wire_part.chunks = {.funcs{.encode = write_chunks}, .arg = const_cast<Chunks*>(&part.chunks)};
  }
  std::string bytes(most_manifest_bytes, '\0');
  pb_ostream_t stream = pb_ostream_from_buffer(storage::raw(bytes), bytes.size());
  if (!pb_encode(&stream, patchbay_wire_Manifest_fields, &wire)) {
    throw std::length_error("The kernel and the root are too large for one update.");
  }
  bytes.resize(stream.bytes_written);
  return bytes;
}

std::optional<Manifest> decode_manifest(std::string_view bytes) {
  Manifest manifest;
  patchbay_wire_Manifest wire{};
  for (std::size_t index = 0; index < part_names.size(); ++index) {
    parts_of(wire).at(index)->chunks = {.funcs{.decode = read_chunk},
                                        .arg = &manifest.parts.at(index).chunks};
  }
  pb_istream_t stream = pb_istream_from_buffer(storage::raw(bytes), bytes.size());
  if (!pb_decode(&stream, patchbay_wire_Manifest_fields, &wire)) {
    return std::nullopt;
  }
  manifest.board = wire.board;
  manifest.release = {wire.version, wire.security_counter};
  for (std::size_t index = 0; index < part_names.size(); ++index) {
    const patchbay_wire_Part& wire_part = *parts_of(wire).at(index);
    manifest.parts.at(index).size_bytes = wire_part.size_bytes;
    manifest.parts.at(index).digest = std::to_array(wire_part.sha256);
  }
  if (!is_label(manifest.board) || !is_label(manifest.release.version) ||
      !std::ranges::all_of(manifest.parts, has_its_chunks)) {
    return std::nullopt;
  }
  return manifest;
}

}  // namespace patchbay::board
