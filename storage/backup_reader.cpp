#include "storage/backup_reader.hpp"

#include <algorithm>
#include <format>

#include "storage/bytes.hpp"
#include "storage/json_column.hpp"
#include "storage/refusal.hpp"

namespace patchbay::storage {
namespace {

/// No sum of sizes below this can overflow.
constexpr std::int64_t most_file_bytes = std::int64_t{1} << 48;

Refusal damaged(std::string_view how) {
  return Refusal(std::format("The backup is damaged: {}. Try another copy.", how));
}

Refusal not_a_backup() {
  return Refusal("This is not a Patchbay backup. Choose a .pbbak file.");
}

BackupSummary read_summary(std::string_view text) {
  boost::system::error_code error;
  const auto summary = boost::json::try_value_to<BackupSummary>(boost::json::parse(text, error));
  const auto is_sound = [](const BackupFile& file) {
    return is_backed_up(file.name) && file.bytes > 0 && file.bytes < most_file_bytes;
  };
  const auto holds = [&](std::string_view name) {
    return std::ranges::count(summary->files, name, &BackupFile::name) == 1;
  };
  if (!summary || !std::ranges::all_of(summary->files, is_sound) || !holds(database_name) ||
      !holds(vault_key_name)) {
    throw damaged("its list of files is not valid");
  }
  return *summary;
}

}  // namespace

void BackupReader::feed(std::string_view input) {
  if (!key_ && fill(buffer_, backup_header_bytes, input)) {
    read_header(buffer_);
    buffer_.clear();
  }
  while (!input.empty()) {
    if (is_done()) {
      throw damaged("it goes on after its end");
    }
    if (!fill(buffer_, sizeof(std::uint32_t), input)) {
      return;
    }
    std::string_view prefix = buffer_;
    const std::size_t length = take_u32(prefix);
    if (length > record_bytes + tag_bytes) {
      throw damaged("a record's length is not valid");
    }
    if (fill(buffer_, sizeof(std::uint32_t) + length, input)) {
      read_record(std::string_view(buffer_).substr(sizeof(std::uint32_t)));
      buffer_.clear();
    }
  }
}

void BackupReader::finish() const {
  if (!key_ && !buffer_.starts_with(backup_magic)) {
    throw not_a_backup();
  }
  if (!is_done()) {
    throw damaged("it is cut short");
  }
}

void BackupReader::read_header(std::string_view header) {
  if (!header.starts_with(backup_magic)) {
    throw not_a_backup();
  }
  header.remove_prefix(backup_magic.size());
  if (const std::uint32_t format = take_u32(header); format != backup_format) {
    throw Refusal(
        std::format("The backup is in format {}, and this Patchbay reads format {}. It is "
                    "damaged, or needs a newer version.",
                    format, backup_format));
  }
  key_ = unlock_(std::string(header));
}

void BackupReader::read_record(std::string_view sealed) {
  const auto text = decrypt(key_->key, record_nonce(records_++), sealed);
  if (!text && !summary_) {
    throw Refusal("The passphrase is wrong, or the start of the backup is damaged.",
                  Refusal::Kind::forbidden);
  }
  if (!text) {
    throw damaged("a part of it has changed");
  }
  if (summary_) {
    pass_on(*text);
  } else {
    summary_ = read_summary(*text);
  }
}

void BackupReader::pass_on(std::string_view bytes) {
  const BackupFile& file = summary_->files.at(file_);
  position_ += std::ssize(bytes);
  if (position_ > file.bytes) {
    throw damaged("a file is longer than its list says");
  }
  sink_(file, bytes, position_ == file.bytes);
  if (position_ == file.bytes) {
    ++file_;
    position_ = 0;
  }
}

}  // namespace patchbay::storage
