#include "storage/private_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <system_error>

#include "storage/draft_file.hpp"

namespace patchbay::storage {

namespace fs = std::filesystem;

void make_private_directory(const fs::path& directory) {
  const fs::path path = directory.has_filename() ? directory : directory.parent_path();
  std::error_code error;
  if (fs::is_directory(path, error)) {
    return;
  }
  fs::create_directories(fs::absolute(path).parent_path(), error);
  if (error) {
    throw_file_error("create", path, error.value());
  }
  if (::mkdir(path.c_str(), S_IRWXU) != 0) {
    throw_file_error("create", path);
  }
  sync_name(path);
}

std::optional<std::string> read_private_file(const fs::path& file) {
  const boost::scope::unique_fd input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (!input) {
    if (errno == ENOENT) {
      return std::nullopt;
    }
    throw_file_error("read", file);
  }
  std::string bytes;
  std::array<char, 4096> buffer{};
  while (const ssize_t count = ::read(input.get(), buffer.data(), buffer.size())) {
    if (count < 0) {
      throw_file_error("read", file);
    }
    bytes.append(buffer.data(), count);
  }
  return bytes;
}

void write_private_file(const fs::path& file, std::string_view bytes) {
  DraftFile draft(file);
  draft.write(bytes);
  draft.finish();
}

void remove_private_file(const fs::path& file) {
  if (::unlink(file.c_str()) == 0) {
    sync_name(file);
  } else if (errno != ENOENT) {
    throw_file_error("remove", file);
  }
}

}  // namespace patchbay::storage
