#include "system/updater.hpp"

#include "core/limits.hpp"
#include "core/log.hpp"
#include "core/shortage.hpp"
#include "files/space.hpp"
#include "system/download.hpp"
#include "system/failures.hpp"
#include "system/trial.hpp"

namespace patchbay::system {

Task<Result<>> Updater::upload(net::HttpExchange* exchange, bool reboots) {
  if (Result<> begun = begin(); !begun) {
    co_return begun;
  }
  const std::stop_callback on_cancel(stop_.get_token(), [exchange] { exchange->abort(); });
  co_return co_await install(body_of(exchange), reboots);
}

Result<> Updater::fetch(net::Url url, bool reboots) {
  return begin().transform(
      [&] { spawn(parts_.dialer.executor(), download(std::move(url), reboots)); });
}

Task<Updater::Status> Updater::status() {
  return parts_.storage_worker.run([this] {
    const board::Board& board = parts_.board;
    return Status{board.description.name, board.slots.running(), board.slots.read(),
                  board.trusted_keys(), read_trial_note(parts_.data_directory)};
  });
}

Result<> Updater::begin() {
  using enum Progress::Stage;
  if (progress_ && (progress_->stage == writing || progress_->stage == checking)) {
    return fail(Fault::conflict, "Another update is being installed. Wait for it, or cancel it.");
  }
  return parts_.machine.check_staying().transform([this] {
    stop_ = {};
    progress_ = Progress();
  });
}

Task<> Updater::download(net::Url url, bool reboots) {
  Download download(parts_.dialer, std::move(url), stop_.get_token());
  std::ignore = co_await install(std::bind_front(&Download::next, &download), reboots);
}

Task<Result<>> Updater::install(Source source, bool reboots) {
  Result<> written = co_await catching(write(std::move(source)));
  if (!written && stop_.stop_requested()) {
    written = fail(Fault::cancelled, "The update was cancelled.");
  }
  if (!written) {
    progress_->stage = Progress::Stage::refused;
    progress_->error = written.error().message;
    log::warning("An update was not installed. {}", written.error().message);
    co_return written;
  }
  progress_->stage = Progress::Stage::installed;
  log::info("Version {} is installed, and runs after the next reboot.", *progress_->version);
  if (reboots) {
    parts_.machine.reboot();
  }
  co_return written;
}

// A migration's log may come to hold all that it rewrites, which is never a file's content.
Task<Result<>> Updater::check_room() {
  return parts_.storage_worker.run([this] {
    return files::check_disk(parts_.data_directory, "the new version to migrate the database",
                             storage::FileStore(parts_.database).other_bytes(),
                             limits::migration_reserve_bytes);
  });
}

Task<Result<>> Updater::write(Source source) {
  Lease lease(parts_.dialer.budget(), MemoryBudget::Need::ordinary);
  if (!lease.cover(limits::install_bytes)) {
    co_return budget_is_spent();
  }
  if (Result<> room = co_await check_room(); !room) {
    co_return room;
  }
  Worker worker;
  board::Installation installation(parts_.board.slots,
                                   co_await worker.run([&] { return parts_.board.target(); }));
  board::UpdateReader& reader = installation.reader();
  Result<std::string_view> piece = co_await source();
  for (; piece && !piece->empty(); piece = co_await source()) {
    co_await worker.run([&] { reader.feed(*piece); });
    progress_->done_bytes += piece->size();
    progress_->total_bytes = reader.total_bytes();
    progress_->version =
        reader.manifest().transform([](const auto& manifest) { return manifest.release.version; });
  }
  if (!piece) {
    co_return fail(piece);
  }
  progress_->stage = Progress::Stage::checking;
  co_await worker.run([&] { installation.check(); });
  if (stop_.stop_requested()) {
    co_return cancelled();
  }
  co_await worker.run([&] {
    remove_trial_note(parts_.data_directory);
    installation.activate(!network_addresses().empty());
  });
  co_return Result<>();
}

}  // namespace patchbay::system
