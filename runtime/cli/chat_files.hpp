#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "cli/api_client.hpp"
#include "core/descriptor.hpp"

/// Files on their way into a chat and out of it.
namespace patchbay::cli {

Result<std::vector<InputFile>> open_attachments(std::span<const std::string> paths);

/// Adds the API's path of each to `uploaded`, also if a later one fails.
Result<> upload(const ApiClient& api, std::string_view chat_id,
                std::span<const InputFile> attachments, std::vector<std::string>& uploaded);

Result<> make_directory(const std::filesystem::path& directory);

/// Saves the files that tools made for a chat's message `first_message_id` and later ones. It
/// overwrites nothing, and names each on standard error.
Result<> save_files(const ApiClient& api, std::string_view chat_id, std::int64_t first_message_id,
                    const std::filesystem::path& directory);

}  // namespace patchbay::cli
