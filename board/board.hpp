#pragma once

#include <boost/describe/class.hpp>
#include <filesystem>
#include <map>
#include <string>

#include "board/installation.hpp"
#include "board/watchdog.hpp"

namespace patchbay::board {

/// The JSON file in which an image tells Patchbay of the board. docs/images.md explains it.
struct Description {
  std::string name;
  std::string slot;
  std::string state;
  std::map<std::string, std::map<std::string, std::string>> slots;
  std::string keys;
  std::string control;
  std::string watchdog;
  std::string log;
  std::string boot_file;
  std::uint32_t trial_seconds = 0;
};
BOOST_DESCRIBE_STRUCT(Description, (),
                      (name, slot, state, slots, keys, control, watchdog, log, boot_file,
                       trial_seconds))

/// The board that Patchbay runs on. It blocks, and throws `Refusal` and `StorageError`.
struct Board {
  explicit Board(const std::filesystem::path& description_file);

  [[nodiscard]] std::vector<PublicKey> trusted_keys() const;

  /// Opens the slot that is not running.
  [[nodiscard]] Installation::Target target() const;

  Description description;
  Slots slots;
  Watchdog watchdog;
};

}  // namespace patchbay::board
