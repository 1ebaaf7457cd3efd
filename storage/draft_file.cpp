#include "storage/draft_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <format>
#include <system_error>

#include "storage/error.hpp"

namespace patchbay::storage {
namespace {

namespace fs = std::filesystem;

/// A commit of the database may have to wait for all that is unsynced on its disk.
constexpr std::size_t most_unsynced_bytes = 8 << 20;

}  // namespace

DraftFile::DraftFile(fs::path file, mode_t mode)
    : file_(std::move(file)), draft_(fs::path(file_) += draft_suffix) {
  // In a shared folder, a stale draft may be someone's link to another file.
  ::unlink(draft_.c_str());
  output_.reset(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  if (!output_) {
    throw_file_error("write", file_);
  }
}

DraftFile::~DraftFile() {
  if (output_) {
    ::unlink(draft_.c_str());
  }
}

void DraftFile::write(std::string_view bytes) {
  unsynced_bytes_ += bytes.size();
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(output_.get(), bytes.data(), bytes.size()));
    if (written < 0) {
      throw_file_error("write", file_);
    }
    bytes.remove_prefix(written);
  }
  if (unsynced_bytes_ >= most_unsynced_bytes) {
    sync();
  }
}

void DraftFile::finish() {
  sync();
  rename_durably(draft_, file_);
  output_.reset();
}

void DraftFile::sync() {
  if (::fsync(output_.get()) != 0) {
    throw_file_error("write", file_);
  }
  unsynced_bytes_ = 0;
}

void sync_name(const fs::path& path) {
  const fs::path parent = fs::absolute(path).parent_path();
  const boost::scope::unique_fd directory(
      ::open(parent.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  // Some network file systems cannot sync a directory.
  if (!directory || (::fsync(directory.get()) != 0 && errno != EINVAL)) {
    throw_file_error("sync", parent);
  }
}

void rename_durably(const fs::path& from, const fs::path& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) {
    throw_file_error("write", to);
  }
  sync_name(to);
}

void throw_file_error(std::string_view action, const fs::path& path, int error) {
  throw StorageError(std::format("Cannot {} {}: {}.", action, path.string(),
                                 std::generic_category().message(error)));
}

}  // namespace patchbay::storage
