#pragma once

#include <sys/stat.h>

#include <boost/scope/unique_fd.hpp>
#include <cerrno>
#include <filesystem>
#include <string_view>

/// Writing so that a power cut leaves the old state or the new. Failures throw `StorageError`.
namespace patchbay::storage {

inline constexpr std::string_view draft_suffix = ".new";

/// A file that gets its name only once it is whole and on the disk. Otherwise it is removed.
class DraftFile {
 public:
  explicit DraftFile(std::filesystem::path file, mode_t mode = S_IRUSR | S_IWUSR);
  DraftFile(const DraftFile&) = delete;
  DraftFile& operator=(const DraftFile&) = delete;
  ~DraftFile();

  void write(std::string_view bytes);

  /// Replaces any file of that name.
  void finish();

 private:
  void sync();

  std::filesystem::path file_;
  std::filesystem::path draft_;
  boost::scope::unique_fd output_;
  std::size_t unsynced_bytes_ = 0;
};

/// Puts on the disk that `path` has come or gone: a name is part of its directory.
void sync_name(const std::filesystem::path& path);

/// Renames a file or a directory, and syncs its new name.
void rename_durably(const std::filesystem::path& from, const std::filesystem::path& to);

[[noreturn]] void throw_file_error(std::string_view action, const std::filesystem::path& path,
                                   int error = errno);

}  // namespace patchbay::storage
