#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "files/files.hpp"

namespace patchbay::files {

/// Copies of chat files on the disk, for a server that takes paths. They go when this does. The
/// server can change all that is in the folder, so no link in it is ever followed.
class StagedFolder {
 public:
  /// It lies in `parent`, under a name of its own.
  StagedFolder(Files& files, Worker& disk, const std::filesystem::path& parent);
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder();

  [[nodiscard]] std::filesystem::path name() const { return path_.filename(); }

  /// Does nothing if it has been added before. The owner's lease covers a FileReader.
  Task<Result<>> add(storage::FileRecord file, std::stop_token stop);

  /// The names of the files that the server has changed or added.
  Task<std::vector<std::string>> list_changed();

  /// Writes one of them, to its end.
  Task<Result<>> read(std::string name, FileWriter* writer);

 private:
  // These two are for the disk's worker.
  Result<Descriptor> create(const storage::FileRecord& file);
  Result<Descriptor> open(const std::string& name, int flags) const;

  Files& files_;
  Worker& disk_;
  std::filesystem::path path_;
  Descriptor directory_;
  /// Each copy bears a time in the past, in seconds, so that any write to it shows.
  std::map<std::string, std::int64_t> times_;
};

}  // namespace patchbay::files
