#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>

#include "core/error.hpp"
#include "core/limits.hpp"

namespace patchbay::cli {

struct ServeOptions {
  std::filesystem::path data_directory;
  std::string listen = "127.0.0.1:8080";
  std::size_t memory_budget_bytes = limits::default_memory_bytes;
  std::optional<std::filesystem::path> board_file;
};

/// Runs the appliance on this thread until SIGTERM or SIGINT, and then until its work has drained.
Result<> serve(const ServeOptions& options);

}  // namespace patchbay::cli
