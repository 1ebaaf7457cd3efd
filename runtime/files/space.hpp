#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>

#include "core/error.hpp"
#include "core/worker.hpp"
#include "storage/file_store.hpp"
#include "storage/settings_store.hpp"

namespace patchbay::files {

/// Fails as `no_space` unless the disk of `directory` has `bytes` beyond `reserve_bytes`, for what
/// `purpose` names. It blocks, on any thread.
Result<> check_disk(const std::filesystem::path& directory, std::string_view purpose,
                    std::int64_t bytes, std::int64_t reserve_bytes);

/// Keeps files within their users' quotas, and off the disk's reserve.
class Space {
  struct Usage {
    /// It may be too high, since nobody tells it of deletions. So a refusal counts again first.
    std::optional<std::int64_t> stored_bytes;
    std::int64_t claimed_bytes = 0;
  };

 public:
  /// What one file that is being written takes of a quota.
  class Claim {
   public:
    Claim(Space& space, std::int64_t user_id) : space_(space), user_id_(user_id) {}
    Claim(const Claim&) = delete;
    Claim& operator=(const Claim&) = delete;
    ~Claim();

    /// Makes it at least `bytes`, or fails as `no_space`.
    Task<Result<>> cover(std::int64_t bytes);

   private:
    Space& space_;
    std::int64_t user_id_;
    std::int64_t bytes_ = 0;
  };

  Space(storage::Database& database, Worker& worker, std::filesystem::path directory,
        const storage::Settings& settings)
      : store_(database), worker_(worker), directory_(std::move(directory)), settings_(settings) {}

  /// Fails as `no_space` unless the disk has `bytes` beyond its reserve. It blocks, on any thread.
  [[nodiscard]] Result<> check_disk(std::int64_t bytes) const;

 private:
  storage::FileStore store_;
  Worker& worker_;
  std::filesystem::path directory_;
  const storage::Settings& settings_;
  std::map<std::int64_t, Usage> usages_;
};

}  // namespace patchbay::files
