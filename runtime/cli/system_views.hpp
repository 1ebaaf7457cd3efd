#pragma once

#include "cli/views.hpp"

/// Backups and updates, as lines for a person.
namespace patchbay::cli::views {

std::string restored_backup(const boost::json::value& summary);

std::string new_signing_key(const boost::json::value& key);
std::string verified_update(const boost::json::value& update);
std::string installed_update(bool reboots, const boost::json::value& firmware);
std::string firmware_status(const boost::json::value& firmware);

}  // namespace patchbay::cli::views
