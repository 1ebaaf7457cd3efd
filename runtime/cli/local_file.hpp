#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "core/descriptor.hpp"
#include "core/error.hpp"

/// Files that are named on the command line.
namespace patchbay::cli {

struct InputFile {
  std::filesystem::path path;
  Descriptor descriptor;
  std::uint64_t bytes = 0;

  /// Only a regular file. `purpose` is the verb for the message of a failure.
  static Result<InputFile> open(const std::string& path, std::string_view purpose = "read");

  /// Hands all of it to `take`, piece by piece.
  Result<> read(const std::function<void(std::string_view)>& take) const;
};

/// Fails if anything has this name, so that nothing is overwritten.
Result<> check_absent(const std::filesystem::path& path);

}  // namespace patchbay::cli
