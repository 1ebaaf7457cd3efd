#include <sys/stat.h>

#include <thread>

#include "api/backup_routes.hpp"
#include "cli/api_client.hpp"
#include "cli/commands.hpp"
#include "cli/data_directory.hpp"
#include "cli/system_views.hpp"
#include "core/limits.hpp"
#include "net/url.hpp"
#include "storage/restoration.hpp"

namespace patchbay::cli {
namespace {

namespace fs = std::filesystem;

enum class Typed : std::uint8_t { once, twice };

Result<std::string> ask_passphrase(Typed typed) {
  if (const char* const given = std::getenv("PATCHBAY_PASSPHRASE")) {
    return given;
  }
  if (::isatty(STDIN_FILENO) == 0) {
    return fail(Fault::invalid,
                "There is no terminal to ask for the passphrase. Set PATCHBAY_PASSPHRASE.");
  }
  const auto ask = [](const char* prompt) -> std::string {
    const char* const answer = ::getpass(prompt);
    return answer == nullptr ? "" : answer;
  };
  std::string passphrase = ask("Passphrase: ");
  if (typed == Typed::twice && ask("The same again: ") != passphrase) {
    return fail(Fault::invalid, "The two passphrases differ.");
  }
  return passphrase;
}

Result<json::value> save(net::LocalCall& call, const std::string& path) {
  storage::DraftFile file(path);
  return call
      .read_rest([&](std::string_view piece) {
        file.write(piece);
        return Result<>();
      })
      .transform([&] {
        file.finish();
        return json::value(json::object{{"file", path}, {"bytes", fs::file_size(path)}});
      });
}

Output back_up(const ApiClient& api, const std::string& path) {
  const auto saved =
      check_absent(path)
          .and_then([] { return ask_passphrase(Typed::twice); })
          .and_then([&](const std::string& passphrase) {
            return api.call("POST", "/backups", json::object{{"passphrase", passphrase}});
          })
          .and_then([&](const json::value& link) {
            const std::string ticket = fs::path(views::field(link, "/url")).filename();
            return api.download(item_path("backups", ticket));
          })
          .and_then([&](const auto& call) { return save(*call, path); });
  return api.present(saved, views::confirmation("Wrote the backup", path));
}

Result<json::value> restore_running(const ApiClient& api, const InputFile& file,
                                    const std::string& passphrase) {
  const auto run_id = [&] {
    return api.call("GET", "/session").transform([](const json::value& session) {
      return views::field(session, "/runId");
    });
  };
  const Result<std::string> old_run = run_id();
  const std::string header = std::format("X-Passphrase: {}\r\n", net::encode_segment(passphrase));
  auto restored = old_run ? api.upload("/restore", file, header) : fail(old_run);
  const auto deadline = Clock::now() + limits::drain_time + limits::stall_time;
  while (restored && run_id().value_or(*old_run) == *old_run) {
    if (Clock::now() > deadline) {
      return fail(Fault::timeout,
                  "The backup is restored, but Patchbay has not come back. See its log.");
    }
    std::this_thread::sleep_for(limits::shortest_poll_pause);
  }
  return restored;
}

Result<json::value> restore_stopped(const fs::path& directory, const Descriptor& claim,
                                    const InputFile& file, const std::string& passphrase) {
  // Under sudo, the files must still belong to the service's user.
  if (struct stat owner{};
      ::geteuid() == 0 && (::fstat(claim.get(), &owner) != 0 || ::setegid(owner.st_gid) != 0 ||
                           ::seteuid(owner.st_uid) != 0)) {
    return fail(Fault::internal, "Cannot act as the owner of {}: {}.", directory.string(),
                last_system_error());
  }
  settle_data_directory(directory);
  storage::Restoration restoration(directory, passphrase);
  storage::BackupReader& reader = restoration.reader();
  return file.read([&](std::string_view piece) { reader.feed(piece); }).transform([&] {
    restoration.commit();
    settle_data_directory(directory);
    return json::value(api::describe_backup(reader.summary().value()));
  });
}

// It also works on a stopped appliance, whose database may be too damaged to start on.
Output restore(const Invocation& invocation, const std::string& path) {
  const auto file = InputFile::open(path);
  const auto passphrase = file ? ask_passphrase(Typed::once) : fail(file);
  if (!passphrase) {
    return fail(passphrase);
  }
  const ApiClient api(invocation);
  const auto claim = claim_data_directory(invocation.data_directory);
  if (!claim && claim.error().fault != Fault::conflict) {
    return fail(claim);
  }
  return api.present(claim ? restore_stopped(invocation.data_directory, *claim, *file, *passphrase)
                           : restore_running(api, *file, *passphrase),
                     views::restored_backup);
}

}  // namespace

void define_backup_commands(Command root) {
  root.add_named_client("backup", "Write an encrypted backup", back_up, "FILE");
  root.add_named_client("restore", "Replace all data with a backup's", restore, "FILE");
}

}  // namespace patchbay::cli
