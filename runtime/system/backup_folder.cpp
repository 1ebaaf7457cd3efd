#include "system/backup_folder.hpp"

#include <fnmatch.h>

#include <boost/asio/ip/host_name.hpp>
#include <ranges>

#include "core/clock.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "net/process/paths.hpp"
#include "storage/draft_file.hpp"
#include "storage/private_file.hpp"

namespace patchbay::system {
namespace {

namespace fs = std::filesystem;

std::string backup_prefix() {
  std::string host = boost::asio::ip::host_name();
  std::erase_if(host, [](char c) { return c != '-' && !std::isalnum(c, std::locale::classic()); });
  return std::format("patchbay-{}-", host);
}

/// This host's backups in `folder`, newest first. With a suffix, the drafts of such.
std::vector<fs::path> list_backups(const fs::path& folder, std::string_view suffix = "") {
  const std::string pattern = std::format("{}+([0-9])-+([0-9]).pbbak{}", backup_prefix(), suffix);
  std::vector<fs::path> files = net::list_directory(folder);
  std::erase_if(files, [&](const fs::path& file) {
    return ::fnmatch(pattern.c_str(), file.filename().c_str(), FNM_EXTMATCH) != 0;
  });
  std::ranges::sort(files, std::greater());
  return files;
}

/// Spares `file`, which with a wrong clock need not be the newest by its name.
void keep_others(const fs::path& file, int count) {
  std::vector<fs::path> others = list_backups(file.parent_path());
  std::erase(others, file);
  std::ranges::for_each(others | std::views::drop(count), storage::remove_private_file);
}

}  // namespace

std::string backup_name(std::int64_t time_ms) {
  return std::format("{}{:%Y%m%d-%H%M%S}.pbbak", backup_prefix(), calendar_time(time_ms));
}

Result<> check_backup_folder(const fs::path& folder, const fs::path& data_directory) {
  const auto route = net::follow(folder);
  if (!route || !fs::is_directory(route->end)) {
    return fail(Fault::invalid, "There is no folder {}. Give the full path of one that exists.",
                printable(folder.string(), limits::excerpt_bytes));
  }
  if (net::is_within(route->end, fs::canonical(data_directory))) {
    return fail(Fault::invalid, "The folder is in the data directory. Choose one on another disk.");
  }
  return {};
}

Result<> write_backup(storage::BackupWriter& writer, const fs::path& file, int keep,
                      const std::stop_token& stop) {
  std::ranges::for_each(list_backups(file.parent_path(), storage::draft_suffix),
                        storage::remove_private_file);
  keep_others(file, keep);  // So that lowering `keep` makes room on a full stick.
  storage::DraftFile draft(file);
  while (!writer.is_done()) {
    if (stop.stop_requested()) {
      return cancelled();
    }
    draft.write(writer.next());
  }
  draft.finish();
  keep_others(file, keep - 1);
  return {};
}

}  // namespace patchbay::system
