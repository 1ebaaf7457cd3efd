#include "storage/replacement.hpp"

#include <vector>

#include "storage/backup_format.hpp"
#include "storage/draft_file.hpp"
#include "storage/private_file.hpp"

namespace patchbay::storage {
namespace {

namespace fs = std::filesystem;

// The folder's name says how far the work has come, and each step can be repeated.
constexpr std::string_view gathering = "replacement.gathering";
constexpr std::string_view committed = "replacement.committed";
constexpr std::string_view moving = "replacement.moving";

void remove_tree(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (error) {
    throw_file_error("remove", path, error.value());
  }
}

void remove_old_data(const fs::path& data_directory) {
  for (const char* suffix : {"-wal", "-shm", ""}) {
    remove_tree(data_directory / database_name += suffix);
  }
  for (const char* suffix : {".damaged", ""}) {
    remove_tree(data_directory / vault_key_name += suffix);
  }
  remove_tree(data_directory / tls_folder_name);
  sync_name(data_directory / database_name);
}

}  // namespace

Replacement::Replacement(const fs::path& data_directory) : directory_(data_directory / gathering) {
  remove_tree(directory_);
  make_private_directory(directory_);
}

Replacement::~Replacement() {
  std::error_code left_for_next_start;
  fs::remove_all(directory_, left_for_next_start);
}

void Replacement::commit() {
  rename_durably(directory_, directory_.parent_path() / committed);
}

bool awaits_replacement(const fs::path& data_directory) {
  return fs::exists(data_directory / committed);
}

void finish_replacement(const fs::path& data_directory) {
  remove_tree(data_directory / gathering);
  const fs::path source = data_directory / moving;
  if (awaits_replacement(data_directory)) {
    remove_old_data(data_directory);
    rename_durably(data_directory / committed, source);
  }
  if (fs::exists(source)) {
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(source), {})) {
      rename_durably(entry, data_directory / entry.filename());
    }
    remove_tree(source);
    sync_name(source);
  }
}

}  // namespace patchbay::storage
