#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/memory_budget.hpp"
#include "core/mutex.hpp"
#include "core/worker.hpp"
#include "storage/backup_writer.hpp"
#include "system/run.hpp"
#include "system/source.hpp"

namespace patchbay::storage {
class BackupReader;
class Restoration;
}  // namespace patchbay::storage

namespace patchbay::system {

/// Backs up, restores and erases the data directory: one of these at a time, off the reactor.
class Backups {
 public:
  /// The turn, the memory and the thread for one of them.
  struct Job {
    Mutex::Lock turn;
    Lease lease;
    std::unique_ptr<Worker> worker;
  };

  /// Keys are made on `password_worker`, whose one hash at a time the budget allows for.
  Backups(std::filesystem::path data_directory, MemoryBudget& budget, Worker& password_worker,
          Run& run);

  [[nodiscard]] const std::filesystem::path& data_directory() const { return data_directory_; }

  /// Fails as `conflict` while a job runs.
  [[nodiscard]] Result<> check_free() const;
  Result<Job> begin();

  Task<storage::BackupKey> make_key(std::string passphrase);

  /// For the job's thread.
  [[nodiscard]] std::unique_ptr<storage::BackupWriter> open(storage::BackupKey key) const;

  /// Reads no more of a backup than its start.
  Task<Result<storage::BackupSummary>> preview(std::string passphrase, Source source);

  /// On success these two have committed the new data, and restart the run.
  Task<Result<storage::BackupSummary>> restore(std::string passphrase, Source source,
                                               std::stop_token stop);
  Task<Result<>> erase(bool is_board);

 private:
  Task<Result<>> read_summary(storage::BackupReader* reader, Source source);
  Task<Result<>> unpack(storage::Restoration* restoration, Worker* worker, Source source,
                        std::stop_token stop);

  std::filesystem::path data_directory_;
  MemoryBudget& budget_;
  Worker& password_worker_;
  Run& run_;
  Mutex turns_;
};

}  // namespace patchbay::system
