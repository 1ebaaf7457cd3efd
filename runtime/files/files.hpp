#pragma once

#include <cstdint>
#include <set>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/limits.hpp"
#include "core/memory_budget.hpp"
#include "core/spool.hpp"
#include "files/space.hpp"

namespace patchbay::files {

/// The bytes of chat files, which are never whole in memory. Its tasks, and those of its readers
/// and writers, throw `storage::StorageError`.
class Files {
 public:
  /// `directory` is that of the database.
  Files(storage::Database& database, Worker& worker, MemoryBudget& budget,
        std::filesystem::path directory, const storage::Settings& settings)
      : database_(database),
        store_(database),
        worker_(worker),
        budget_(budget),
        space_(database, worker, std::move(directory), settings) {}

  [[nodiscard]] const Space& space() const { return space_; }
  [[nodiscard]] MemoryBudget& budget() const { return budget_; }

  /// Removes, a little at a time, those that belong to no chat and are not being written. Gives
  /// whether there were any.
  Task<bool> remove_loose(std::stop_token stop);

 private:
  friend class FileReader;
  friend class FileWriter;

  storage::Database& database_;
  storage::FileStore store_;
  Worker& worker_;
  MemoryBudget& budget_;
  Space space_;
  std::set<std::int64_t> being_written_;
};

/// Reads the bytes of a file from `first` up to `end`. It fails as `not_found` if the file is
/// deleted meanwhile. Its owner's lease covers `reading_bytes`.
class FileReader {
 public:
  static constexpr std::size_t reading_bytes = 3 * limits::file_chunk_bytes;

  FileReader(Files& files, std::int64_t id, std::int64_t first, std::int64_t end)
      : files_(files), id_(id), position_(first), end_(end) {}
  FileReader(Files& files, const storage::FileRecord& file)
      : FileReader(files, file.id, 0, file.size_bytes) {}

  [[nodiscard]] bool done() const { return position_ >= end_; }

  /// At most a chunk.
  Task<Result<std::string>> next();

  Task<Result<std::string>> read_rest();
  Task<Result<>> write_base64(Spool* spool);

 private:
  Files& files_;
  std::int64_t id_;
  std::int64_t position_;
  std::int64_t end_;
};

/// Writes one new file, which lasts only if it is given to a chat while this lives.
/// Its owner appends at most a window, then calls flush() if full(), and again at the end.
class FileWriter {
 public:
  FileWriter(Files& files, std::int64_t user_id)
      : files_(files),
        lease_(files.budget_, MemoryBudget::Need::spare),
        claim_(files.space_, user_id) {}
  FileWriter(const FileWriter&) = delete;
  FileWriter& operator=(const FileWriter&) = delete;
  ~FileWriter() { files_.being_written_.erase(id_); }

  /// Fails at once as flush() would for a file of that size.
  Task<Result<>> expect(std::uint64_t bytes);

  void append(std::string_view bytes);
  [[nodiscard]] bool full();

  /// Fails as `too_large` or `no_space`.
  Task<Result<>> flush();

  /// Appends, and flushes if it is then full.
  Task<Result<>> write(std::string_view bytes);

  /// Without its place in a chat. Its id is 0 until the first flush. `name` may be empty.
  [[nodiscard]] storage::FileRecord describe(std::string name, std::string_view stated_type) const;

  /// The start of its text, if it is text.
  [[nodiscard]] std::string preview() const;

  /// What it keeps of the file's start.
  static constexpr std::size_t sample_bytes = 512;

 private:
  Task<Result<>> claim(std::uint64_t bytes);
  std::int64_t write_chunks(std::string_view bytes);

  Files& files_;
  Lease lease_;
  Space::Claim claim_;
  std::int64_t id_ = 0;
  std::int64_t size_ = 0;
  std::string sample_;
  std::string unwritten_;
};

}  // namespace patchbay::files
