#include "board/update_reader.hpp"

#include <zstd.h>

#include <algorithm>
#include <format>

#include "board/update_format.hpp"
#include "storage/bytes.hpp"
#include "storage/refusal.hpp"

namespace patchbay::board {
namespace {

using storage::fill;
using storage::Refusal;

Refusal damaged(std::string_view how) {
  return Refusal(std::format("The update is damaged: {}. Download it again.", how));
}

void check_magic(std::string_view start) {
  if (!start.starts_with(update_magic)) {
    throw Refusal("This is not a Patchbay update. Choose a .pbfw file.");
  }
}

/// The sizes of the signed bytes' two halves, and of the signatures.
struct Layout {
  std::size_t before_manifest;
  std::size_t manifest;
  std::size_t signatures;
};

Layout read_layout(std::string_view header) {
  check_magic(header);
  header.remove_prefix(update_magic.size());
  if (const std::uint32_t format = storage::take_u32(header); format != update_format) {
    throw Refusal(
        std::format("The update is in format {}, and this Patchbay reads format {}. It is "
                    "damaged, or needs an earlier update first.",
                    format, update_format));
  }
  const std::size_t manifest = storage::take_u32(header);
  const std::size_t signers = storage::take_u32(header);
  if (manifest > most_manifest_bytes || signers == 0 || signers > most_signers) {
    throw damaged("its header is not valid");
  }
  return {update_header_bytes + (signers * public_key_bytes), manifest, signers * signature_bytes};
}

}  // namespace

void UpdateReader::feed(std::string_view input) {
  while (!input.empty()) {
    if (!manifest_) {
      read_head(input);
    } else if (part_ < manifest_->parts.size()) {
      read_chunk(input);
    } else {
      throw damaged("it goes on after its end");
    }
  }
}

void UpdateReader::finish() const {
  if (!manifest_) {
    check_magic(buffer_);
  }
  if (part_ < part_names.size()) {
    throw damaged("it is cut short");
  }
}

void UpdateReader::read_head(std::string_view& input) {
  if (!fill(buffer_, update_header_bytes, input)) {
    return;
  }
  const Layout layout = read_layout(buffer_);
  const std::size_t signed_bytes = layout.before_manifest + layout.manifest;
  if (!fill(buffer_, signed_bytes + layout.signatures, input)) {
    return;
  }
  const std::string_view head = buffer_;
  check_signers(head.substr(0, signed_bytes), head.substr(signed_bytes));
  auto manifest = decode_manifest(head.substr(layout.before_manifest, layout.manifest));
  if (!manifest) {
    throw Refusal("The update is signed, but its manifest is not valid. Pack it again.");
  }
  sink_.accept(*manifest);
  total_bytes_ = head.size();
  for (const Part& part : manifest->parts) {
    for (const Chunk& chunk : part.chunks) {
      total_bytes_ += chunk.packed_bytes;
    }
  }
  manifest_ = std::move(manifest);
  buffer_.clear();
}

void UpdateReader::check_signers(std::string_view signed_bytes, std::string_view signatures) const {
  bool is_trusted = false;
  std::string names;
  for (std::size_t index = 0; index < signatures.size() / signature_bytes; ++index) {
    const PublicKey key{std::string(
        signed_bytes.substr(update_header_bytes + (index * public_key_bytes), public_key_bytes))};
    if (!key.has_signed(signed_bytes,
                        signatures.substr(index * signature_bytes, signature_bytes))) {
      throw damaged("its signature does not match");
    }
    is_trusted = is_trusted || std::ranges::contains(trusted_, key);
    names += (index == 0 ? "" : ", ") + key.id();
  }
  if (!is_trusted) {
    throw Refusal(std::format("The update is signed by no key that is trusted here, but by {}. Get "
                              "it from whoever made this appliance's image.",
                              names),
                  Refusal::Kind::forbidden);
  }
}

void UpdateReader::read_chunk(std::string_view& input) {
  const Part& part = manifest_->parts.at(part_);
  const Chunk& chunk = part.chunks.at(chunk_);
  if (!fill(buffer_, chunk.packed_bytes, input)) {
    return;
  }
  const auto mismatch = [this] {
    return damaged(std::format("its {} is not what was signed", part_names.at(part_)));
  };
  const std::uint64_t position = std::uint64_t{chunk_} * chunk_bytes;
  std::string bytes(std::min<std::uint64_t>(chunk_bytes, part.size_bytes - position), '\0');
  if (Hasher().add(buffer_).finish() != chunk.digest ||
      ZSTD_decompress(bytes.data(), bytes.size(), buffer_.data(), buffer_.size()) != bytes.size()) {
    throw mismatch();
  }
  buffer_.clear();
  whole_part_.add(bytes);
  sink_.write(part_, position, bytes);
  if (++chunk_ == part.chunks.size()) {
    if (whole_part_.finish() != part.digest) {
      throw mismatch();
    }
    ++part_;
    chunk_ = 0;
  }
}

}  // namespace patchbay::board
