#include "cli/local_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <array>

#include "core/limits.hpp"

namespace patchbay::cli {

Result<InputFile> InputFile::open(const std::string& path, std::string_view purpose) {
  Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  struct stat status{};
  if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    return fail(Fault::invalid, "Cannot {} {}: {}.", purpose, path,
                file ? "it is not a regular file" : last_system_error());
  }
  return InputFile{path, std::move(file), static_cast<std::uint64_t>(status.st_size)};
}

Result<> InputFile::read(const std::function<void(std::string_view)>& take) const {
  std::array<char, limits::window_bytes> window;
  while (const ssize_t count = ::read(descriptor.get(), window.data(), window.size())) {
    if (count < 0) {
      return fail(Fault::invalid, "Cannot read {}: {}.", path.string(), last_system_error());
    }
    take({window.data(), static_cast<std::size_t>(count)});
  }
  return {};
}

Result<> check_absent(const std::filesystem::path& path) {
  if (exists(symlink_status(path))) {
    return fail(Fault::conflict, "{} exists already. Remove it, or choose another name.",
                path.string());
  }
  return {};
}

}  // namespace patchbay::cli
