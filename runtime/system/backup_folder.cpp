#include "system/backup_folder.hpp"

#include <fnmatch.h>

#include <boost/asio/ip/host_name.hpp>
#include <ranges>

#include "core/clock.hpp"
#include "core/crypto.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "net/process/paths.hpp"
#include "storage/draft_file.hpp"
#include "storage/private_file.hpp"

namespace patchbay::system {
namespace {

namespace fs = std::filesystem;

/// The backups beside `file` whose names differ only in their time, newest first. With a suffix,
/// the drafts of such.
std::vector<fs::path> list_backups(const fs::path& file, std::string_view suffix = "") {
  std::string pattern = file.filename();
  pattern.resize(pattern.size() - std::string_view("YYYYMMDD-HHMMSS.pbbak").size());
  pattern.append("+([0-9])-+([0-9]).pbbak").append(suffix);
  std::vector<fs::path> files = net::list_directory(file.parent_path());
  std::erase_if(files, [&](const fs::path& each) {
    return ::fnmatch(pattern.c_str(), each.filename().c_str(), FNM_EXTMATCH) != 0;
  });
  std::ranges::sort(files, std::greater());
  return files;
}

/// Spares `file`, which with a wrong clock need not be the newest by its name.
void keep_others(const fs::path& file, int count) {
  std::vector<fs::path> others = list_backups(file);
  std::erase(others, file);
  std::ranges::for_each(others | std::views::drop(count), storage::remove_private_file);
}

}  // namespace

std::string backup_name(const fs::path& data_directory, std::int64_t time_ms) {
  std::string host = boost::asio::ip::host_name();
  std::erase_if(host, [](char c) { return c != '-' && !std::isalnum(c, std::locale::classic()); });
  const Sha256 mark =
      sha256(storage::read_private_file(data_directory / storage::vault_key_name).value_or(""));
  return std::format("patchbay-{}-{}-{:%Y%m%d-%H%M%S}.pbbak", host, to_hex({mark.data(), 3}),
                     calendar_time(time_ms));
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
  std::ranges::for_each(list_backups(file, storage::draft_suffix), storage::remove_private_file);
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
