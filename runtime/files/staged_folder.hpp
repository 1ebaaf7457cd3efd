#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <chrono>
#include "files/files.hpp"

namespace patchbay::files {

/// Copies of chat files on the disk, for a server that takes paths. They go when this does. The
/// server can change all that is in the folder, so no link in it is ever followed.
class StagedFolder {
 public:
  /// It lies in `parent`, which the server sees as `seen_parent`, under a name of its own.
  StagedFolder(Files& files, Worker& disk, const std::filesystem::path& parent,
               const std::filesystem::path& seen_parent);
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder();

  [[nodiscard]] const std::filesystem::path& seen_path() const { return seen_path_; }

  /// Does nothing if it has been added before. The owner's lease covers a FileReader.
  Task<Result<>> add(storage::FileRecord file, std::stop_token stop);

  /// The names of what the server has changed or added since the last such list, and has then left
  /// alone for `quiet_time`.
  Task<std::vector<std::string>> take_changed(std::chrono::seconds quiet_time);

  /// Writes one of them, to its end.
  Task<Result<>> read(std::string name, FileWriter* writer, std::stop_token stop);

 private:
  using Times = std::map<std::string, std::chrono::nanoseconds>;

  // These are for the disk's worker.
  [[nodiscard]] Times list() const;
  Result<Descriptor> create(const storage::FileRecord& file);
  Result<Descriptor> open(const std::string& name, int flags) const;

  Files& files_;
  Worker& disk_;
  std::filesystem::path path_;
  std::filesystem::path seen_path_;
  Descriptor directory_;
  /// When each file was last changed, as far as is known. A copy is backdated, so that any write to
  /// it shows.
  Times times_;
};

}  // namespace patchbay::files
