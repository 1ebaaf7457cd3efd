#include "storage/restoration.hpp"

#include <format>

#include "storage/private_file.hpp"
#include "storage/refusal.hpp"

namespace patchbay::storage {
namespace {

void check_database(const std::filesystem::path& directory, const std::stop_token& stop) {
  Database database(directory);
  const std::stop_callback on_stop(stop, [&] { database.interrupt(); });
  const auto verdict = database.prepare("PRAGMA integrity_check(1)").value<std::string>();
  if (verdict != "ok") {
    throw StorageError(std::format("It was damaged when the backup was made ({}).", *verdict));
  }
}

}  // namespace

Restoration::Restoration(const std::filesystem::path& data_directory, std::string passphrase)
    : replacement_(data_directory),
      reader_(std::move(passphrase), std::bind_front(&Restoration::write, this)) {}

void Restoration::commit(const std::stop_token& stop) {
  reader_.finish();
  try {
    check_database(replacement_.directory(), stop);
  } catch (const StorageError& error) {
    throw Refusal(std::format("The backup's database cannot be used. {}", error.what()));
  }
  if (stop.stop_requested()) {
    throw Refusal("The restore was cancelled.");
  }
  replacement_.commit();
}

void Restoration::write(const BackupFile& file, std::string_view bytes, bool is_last) {
  if (!output_) {
    const std::filesystem::path path = replacement_.directory() / file.name;
    make_private_directory(path.parent_path());
    output_.emplace(path);
  }
  output_->write(bytes);
  if (is_last) {
    output_->finish();
    output_.reset();
  }
}

}  // namespace patchbay::storage
