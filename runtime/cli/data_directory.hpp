#pragma once

#include <filesystem>
#include <string_view>

#include "core/descriptor.hpp"
#include "core/error.hpp"

namespace patchbay::cli {

/// The socket, in the data directory, on which the API answers as the administrator.
inline constexpr std::string_view admin_socket_name = "admin.sock";

/// The data directory as an absolute path: `given` unless it is empty, else PATCHBAY_DATA, else
/// /var/lib/patchbay for root and the XDG data directory for anyone else. It may not exist yet.
Result<std::filesystem::path> find_data_directory(std::string_view given);

/// Creates it if need be. The descriptor holds it against a second appliance, which gets
/// `conflict`.
Result<Descriptor> claim_data_directory(const std::filesystem::path& directory);

/// Finishes a restore or a factory reset. For whoever has claimed it, while the database is closed.
void settle_data_directory(const std::filesystem::path& directory);

}  // namespace patchbay::cli
