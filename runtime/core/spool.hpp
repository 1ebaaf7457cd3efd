#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "core/descriptor.hpp"
#include "core/error.hpp"
#include "core/memory_budget.hpp"
#include "core/worker.hpp"

namespace patchbay {

/// Where spools keep their files, and how much they hold together.
struct SpoolArea {
  std::filesystem::path directory;
  Worker& disk;
  MemoryBudget& budget;
  std::size_t used_bytes = 0;
};

/// Bytes of any amount in bounded memory: all but the newest are in an unlinked file.
/// The writer appends at most a window, then calls spill() if full().
class Spool {
 public:
  explicit Spool(SpoolArea& area);
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;
  ~Spool();

  /// Another owner of a finished spool's bytes. They share the file.
  [[nodiscard]] std::shared_ptr<const Spool> duplicate() const;

  void append(std::string_view bytes) { tail_.append(bytes); }
  [[nodiscard]] bool full();
  Task<Result<>> spill();

  /// Appends `bytes` of any size, and spills as needed.
  Task<Result<>> write(std::string_view bytes);

  /// Moves all of a finished spool into its file, for one that may be read slowly.
  Task<Result<>> free_memory();

  [[nodiscard]] std::size_t size() const { return file_bytes_ + tail_.size(); }

  /// Whether tail() is all there is.
  [[nodiscard]] bool in_memory() const { return file_bytes_ == 0; }
  [[nodiscard]] std::string_view tail() const { return tail_; }

 private:
  friend class SpoolReader;

  Result<> write_tail();

  SpoolArea& area_;
  Lease lease_;
  Descriptor file_;
  std::size_t file_bytes_ = 0;
  std::string tail_;
};

/// Reads a finished spool from its start, at most a window at a time.
class SpoolReader {
 public:
  explicit SpoolReader(const Spool& spool);

  [[nodiscard]] bool done() const { return offset_ == spool_.size(); }

  /// The piece is valid until the next call.
  Task<Result<std::string_view>> next();

 private:
  std::size_t lease_window();
  Result<> read_window();

  const Spool& spool_;
  Lease full_window_;
  Lease lesser_window_;
  std::size_t offset_ = 0;
  std::string window_;
};

}  // namespace patchbay
