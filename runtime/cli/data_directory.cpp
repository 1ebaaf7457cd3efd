#include "cli/data_directory.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstdlib>

#include "net/process/homes.hpp"
#include "storage/replacement.hpp"

namespace patchbay::cli {
namespace {

namespace fs = std::filesystem;

fs::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

Result<fs::path> default_directory() {
  if (fs::path chosen = from_environment("PATCHBAY_DATA"); !chosen.empty()) {
    return chosen;
  }
  if (::geteuid() == 0) {
    return "/var/lib/patchbay";
  }
  if (const fs::path data_home = from_environment("XDG_DATA_HOME"); data_home.is_absolute()) {
    return data_home / "patchbay";
  }
  if (const fs::path home = from_environment("HOME"); home.is_absolute()) {
    return home / ".local/share/patchbay";
  }
  return fail(Fault::invalid, "HOME is not set. Name the data directory with --data.");
}

}  // namespace

Result<fs::path> find_data_directory(std::string_view given) {
  const Result<fs::path> directory = given.empty() ? default_directory() : fs::path(given);
  return directory.transform([](const fs::path& path) { return fs::absolute(path); });
}

Result<Descriptor> claim_data_directory(const fs::path& directory) {
  std::error_code error;
  if (fs::create_directories(directory, error)) {
    fs::permissions(directory, fs::perms::owner_all, error);
  }
  Descriptor lock(error ? -1 : ::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!lock) {
    return fail(Fault::internal,
                "Cannot use {} for data: {}. Choose another directory with --data.",
                directory.string(), error ? error.message() : last_system_error());
  }
  if (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
    return fail(Fault::conflict, "Patchbay is already running in {}. Stop it, or use --data.",
                directory.string());
  }
  return lock;
}

void settle_data_directory(const fs::path& directory) {
  // Homes go by the ids of servers, users and chats, which in the new data name others.
  if (storage::awaits_replacement(directory)) {
    net::delete_homes(directory, "");
  }
  storage::finish_replacement(directory);
}

}  // namespace patchbay::cli
