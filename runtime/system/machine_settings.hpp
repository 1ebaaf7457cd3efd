#pragma once

#include <filesystem>
#include <string>

#include "system/network.hpp"

namespace patchbay::system {

/// A board's place in its network. It stands in a file of its own, so that restoring another
/// appliance's backup does not move this one out of reach.
struct MachineSettings {
  std::string host_name = "patchbay";
  std::string time_server;  ///< Empty to leave the choice to the image.
  Network network;
  std::string boot_file_hash;  ///< Of the content that has been acted on.
};

// These block, and throw `StorageError`.

/// Gives the defaults if the file is missing or damaged.
MachineSettings load_machine_settings(const std::filesystem::path& data_directory);
void save_machine_settings(const std::filesystem::path& data_directory,
                           const MachineSettings& settings);

}  // namespace patchbay::system
