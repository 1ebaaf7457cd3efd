#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "storage/backup_format.hpp"

namespace patchbay::storage {

/// Decrypts a backup that arrives in pieces, holding one record at a time. Throws `Refusal`.
class BackupReader {
 public:
  /// Gets each file's bytes in order, and only those that have proved genuine.
  using Sink = std::function<void(const BackupFile& file, std::string_view bytes, bool is_last)>;

  using Unlock = std::function<BackupKey(std::string salt)>;

  BackupReader(Unlock unlock, Sink sink) : unlock_(std::move(unlock)), sink_(std::move(sink)) {}
  BackupReader(std::string passphrase, Sink sink)
      : BackupReader([passphrase = std::move(passphrase)](
                         std::string salt) { return BackupKey(passphrase, std::move(salt)); },
                     std::move(sink)) {}

  /// Until the summary has come, this may make a `BackupKey`.
  void feed(std::string_view input);

  /// Once the first record has come.
  [[nodiscard]] const std::optional<BackupSummary>& summary() const { return summary_; }

  /// Refuses a backup that has not come whole.
  void finish() const;

 private:
  [[nodiscard]] bool is_done() const { return summary_ && file_ == summary_->files.size(); }
  void read_header(std::string_view header);
  void read_record(std::string_view sealed);
  void pass_on(std::string_view bytes);

  Unlock unlock_;
  Sink sink_;
  std::string buffer_;
  std::optional<BackupKey> key_;
  std::uint32_t records_ = 0;
  std::optional<BackupSummary> summary_;
  std::size_t file_ = 0;
  std::int64_t position_ = 0;
};

}  // namespace patchbay::storage
