#include "storage/backup_writer.hpp"

#include <map>
#include <utility>

#include "storage/bytes.hpp"
#include "storage/json_column.hpp"
#include "storage/private_file.hpp"

namespace patchbay::storage {
namespace {

namespace fs = std::filesystem;

/// By their names. Each fits one record.
std::map<std::string, std::string> read_keys(const fs::path& data_directory) {
  std::vector<fs::path> names{vault_key_name};
  if (const fs::path tls = data_directory / tls_folder_name; fs::exists(tls)) {
    for (const fs::path& file : fs::directory_iterator(tls)) {
      names.push_back(tls_folder_name / file.filename());
    }
  }
  std::map<std::string, std::string> keys;
  for (const fs::path& name : names) {
    if (is_backed_up(name)) {
      keys[name] = read_private_file(data_directory / name).value_or("");
    }
  }
  if (keys.at(std::string(vault_key_name)).size() != key_bytes) {
    throw StorageError("secret.key is missing or damaged, so no secret could be restored.");
  }
  std::erase_if(keys, [](const auto& key) { return key.second.empty(); });
  return keys;
}

}  // namespace

BackupWriter::BackupWriter(const fs::path& data_directory, BackupKey key, std::string version,
                           std::int64_t now_ms)
    : key_(std::move(key)), snapshot_(data_directory) {
  snapshot_.execute("BEGIN");
  pages_ = snapshot_.prepare("PRAGMA page_count").value<std::int64_t>().value();
  const std::int64_t database_bytes =
      pages_ * snapshot_.prepare("PRAGMA page_size").value<std::int64_t>().value();

  const auto keys = read_keys(data_directory);
  BackupSummary summary{now_ms, std::move(version)};
  for (const auto& [name, bytes] : keys) {
    summary.files.emplace_back(name, bytes.size());
  }
  summary.files.emplace_back(std::string(database_name), database_bytes);

  start_ = std::string(backup_magic) + encode_u32(backup_format) + key_.salt;
  start_ += make_record(to_json_column(summary));
  for (const auto& [name, bytes] : keys) {
    start_ += make_record(bytes);
  }
  const std::int64_t records = (database_bytes + record_bytes - 1) / record_bytes;
  size_bytes_ = std::ssize(start_) + database_bytes + (records * (sizeof(records_) + tag_bytes));
}

std::string BackupWriter::next() {
  if (!start_.empty()) {
    return std::exchange(start_, {});
  }
  std::string text;
  text.reserve(record_bytes);
  while (!is_done() && text.size() < record_bytes) {
    text += snapshot_.cached("SELECT data FROM sqlite_dbpage WHERE pgno = ?")
                .bind(++pages_read_)
                .value<std::string>()
                .value();
  }
  return make_record(text);
}

std::string BackupWriter::make_record(std::string_view text) {
  return encode_u32(text.size() + tag_bytes) + encrypt(key_.key, record_nonce(records_++), text);
}

}  // namespace patchbay::storage
