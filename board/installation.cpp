#include "board/installation.hpp"

#include <format>

#include "board/chunks.hpp"
#include "storage/error.hpp"
#include "storage/refusal.hpp"

namespace patchbay::board {

using storage::Refusal;

Installation::Installation(Slots& slots, Target target)
    : slots_(slots),
      target_(std::move(target)),
      reader_(target_.trusted, {std::bind_front(&Installation::accept, this),
                                std::bind_front(&Installation::write, this)}) {}

void Installation::accept(const Manifest& manifest) {
  const BootState state = slots_.read();
  if (state.trial == slots_.running()) {
    throw Refusal("The running version is still on trial. Try again in a minute.");
  }
  if (manifest.board != target_.board) {
    throw Refusal(std::format("The update is for the board {}, and this is {}.", manifest.board,
                              target_.board));
  }
  if (const std::uint32_t least = state[slots_.running()].release->security_counter;
      manifest.release.security_counter < least) {
    throw Refusal(
        std::format("Version {} would undo a security fix: its security counter is {}, and the "
                    "running version's is {}. Choose a newer update.",
                    manifest.release.version, manifest.release.security_counter, least));
  }
  for (std::size_t index = 0; index < part_names.size(); ++index) {
    const std::uint64_t needed = manifest.parts.at(index).size_bytes;
    if (const std::uint64_t room = target_.parts.at(index)->size_bytes(); needed > room) {
      throw Refusal(std::format("The update's {} is too large for its slot: {} bytes, for {}.",
                                part_names.at(index), needed, room));
    }
  }
  slots_.empty_other();
}

void Installation::write(std::size_t part, std::uint64_t position, std::string_view bytes) {
  Device& device = *target_.parts.at(part);
  device.write(position, bytes);
  // Each chunk, so that a commit of the database never queues behind more on the same card.
  device.sync();
}

void Installation::check() const {
  reader_.finish();
  for (std::size_t index = 0; index < part_names.size(); ++index) {
    const Part& part = reader_.manifest()->parts.at(index);
    Hasher hasher;
    read_chunks(*target_.parts.at(index), part.size_bytes,
                [&](std::string_view chunk) { hasher.add(chunk); });
    if (hasher.finish() != part.digest) {
      throw storage::StorageError(std::format(
          "The {} does not read back as it was written. The card may be failing: make a backup.",
          part_names.at(index)));
    }
  }
}

void Installation::activate(bool needs_network) {
  slots_.try_other(reader_.manifest().value().release, needs_network);
}

}  // namespace patchbay::board
