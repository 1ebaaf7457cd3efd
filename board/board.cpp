#include "board/board.hpp"

#include <boost/json.hpp>
#include <format>
#include <set>

#include "storage/private_file.hpp"
#include "storage/refusal.hpp"

namespace patchbay::board {
namespace {

namespace fs = std::filesystem;

bool names_all_devices(const Description& description) {
  return std::ranges::all_of(both_slots, [&](Slot slot) {
    const auto found = description.slots.find(std::string(name_of(slot)));
    return found != description.slots.end() && std::ranges::all_of(part_names, [&](auto part) {
             return found->second.contains(std::string(part));
           });
  });
}

Description read_description(const fs::path& file) {
  boost::system::error_code error;
  const auto description = boost::json::try_value_to<Description>(
      boost::json::parse(storage::read_private_file(file).value_or(""), error));
  if (!description || !slot_named(description->slot) || !names_all_devices(*description)) {
    throw storage::Refusal(
        std::format("{} is missing, or is not a whole description of a board.", file.string()));
  }
  return *description;
}

}  // namespace

Board::Board(const fs::path& description_file)
    : description(read_description(description_file)),
      slots(open_device(description.state, Access::write), slot_named(description.slot).value()),
      watchdog(description.watchdog) {}

std::vector<PublicKey> Board::trusted_keys() const {
  std::error_code no_folder;
  std::vector<PublicKey> keys;
  for (const fs::path& file :
       std::set<fs::path>(fs::directory_iterator(description.keys, no_folder), {})) {
    if (file.extension() == ".pub") {
      keys.push_back(PublicKey::read(file));
    }
  }
  return keys;
}

Installation::Target Board::target() const {
  const auto& paths = description.slots.at(std::string(name_of(other(slots.running()))));
  Installation::Target target{description.name, trusted_keys()};
  std::ranges::transform(part_names, target.parts.begin(), [&](std::string_view part) {
    return open_device(paths.at(std::string(part)), Access::write);
  });
  return target;
}

}  // namespace patchbay::board
