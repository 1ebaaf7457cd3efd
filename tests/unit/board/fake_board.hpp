#pragma once

#include <map>
#include <sstream>

#include "board/installation.hpp"
#include "updates.hpp"

namespace patchbay::testing {

/// Versions 1 to 4 of one board's firmware. Each one's number is its security counter too.
struct Firmware {
  Firmware() {
    for (const unsigned number : {1U, 2U, 3U, 4U}) {
      const std::string version = std::to_string(number);
      contents[version] = {make_content(board::chunk_bytes + 700, number),
                           make_content(3000, number)};
      updates[version] = make_update("fake", {version, number}, contents[version], {key});
    }
  }

  static const Firmware& get() {
    static const Firmware firmware;
    return firmware;
  }

  board::SigningKey key = board::SigningKey::generate();
  std::map<std::string, Contents> contents;
  std::map<std::string, std::string> updates;
};

/// A board that was made with version 1 in slot A.
class FakeBoard {
 public:
  FakeBoard() {
    for (const char* slot : {"A", "B"}) {
      for (std::size_t part = 0; part < board::part_names.size(); ++part) {
        parts[slot].at(part) = disk.add(firmware.contents.at("1").at(part) + "spare room");
      }
    }
    board::write_environment(
        *state,
        {{"BOOT_ORDER", "A"}, {"BOOT_A_LEFT", "1"}, {"BOOT_B_LEFT", "0"}, {"RELEASE_A", "1 1"}});
  }

  [[nodiscard]] board::Variables variables() const { return read_environment(*state).value(); }
  [[nodiscard]] board::Slots slots() const { return {state, board::slot_named(running).value()}; }

  /// What the boot script does. Gives the version that starts, or "" if no slot does, and "broken"
  /// if the slot does not hold just that version.
  std::string boot() {
    board::Variables read = read_environment(*state).value_or(board::Variables());
    std::istringstream order(read["BOOT_ORDER"]);
    while (order >> running) {
      std::string& left = read["BOOT_" + running + "_LEFT"];
      if (left == "0") {
        continue;
      }
      if (read["BOOT_TRIAL"] == running) {
        left = std::to_string(std::stoi(left) - 1);
        write_environment(*state, read);
      }
      const std::string version = read["RELEASE_" + running].substr(0, 1);
      return holds(version) ? version : "broken";
    }
    return "";
  }

  [[nodiscard]] board::Installation::Target target() const {
    const auto& [kernel, root] = parts.at(running == "A" ? "B" : "A");
    return {"fake", {firmware.key.public_key()}, {kernel, root}};
  }

  void install(std::string_view update) {
    board::Slots board_slots = slots();
    board::Installation installation(board_slots, target());
    installation.reader().feed(update);
    installation.check();
    installation.activate(false);
  }

  const Firmware& firmware = Firmware::get();
  FakeDisk disk;
  std::shared_ptr<FakeDisk::Partition> state =
      disk.add(std::string(board::second_copy_position + board::environment_bytes, '\0'));
  std::map<std::string, board::ByPart<std::shared_ptr<FakeDisk::Partition>>> parts;
  std::string running = "A";

 private:
  [[nodiscard]] bool holds(const std::string& version) const {
    return firmware.contents.contains(version) &&
           std::ranges::equal(parts.at(running), firmware.contents.at(version),
                              [](const auto& partition, const std::string& content) {
                                return partition->bytes.starts_with(content);
                              });
  }
};

}  // namespace patchbay::testing
