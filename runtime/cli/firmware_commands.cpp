#include <thread>

#include "board/update_reader.hpp"
#include "board/update_writer.hpp"
#include "cli/api_client.hpp"
#include "cli/commands.hpp"
#include "cli/system_views.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "storage/draft_file.hpp"
#include "storage/private_file.hpp"

namespace patchbay::cli {
namespace {

namespace fs = std::filesystem;

constexpr mode_t readable_by_all = 0666;

struct PackOptions {
  Command::Value board;
  Command::Value version;
  Command::Value security_counter;
  Command::Value kernel;
  Command::Value root;
  std::vector<std::string> keys;
};

template <class Key>
std::vector<Key> read_keys(const std::vector<std::string>& files) {
  std::vector<Key> keys;
  std::ranges::transform(files, std::back_inserter(keys), Key::read);
  return keys;
}

json::value describe(const std::string& board, const board::Release& release) {
  return json::object{{"board", board},
                      {"version", release.version},
                      {"securityCounter", release.security_counter}};
}

Output make_key(const ApiClient& api, const std::string& path) {
  const fs::path public_path = fs::path(path).replace_extension(".pub");
  if (public_path == path) {
    return fail(Fault::invalid, "FILE is the private key, so it cannot end in .pub.");
  }
  if (auto free = check_absent(path).and_then([&] { return check_absent(public_path); }); !free) {
    return fail(free);
  }
  const auto key = board::SigningKey::generate();
  storage::make_private_directory(fs::absolute(path).parent_path());
  storage::write_private_file(path, key.private_pem());
  storage::DraftFile public_file(public_path, readable_by_all);
  public_file.write(key.public_pem());
  public_file.finish();
  return api.present(json::object{{"id", key.public_key().id()},
                                  {"privateKey", valid_utf8(path)},
                                  {"publicKey", valid_utf8(public_path.string())}},
                     views::new_signing_key);
}

Output pack(const ApiClient& api, const std::string& path, const PackOptions& options) {
  const auto counter = parse_number<std::uint32_t>(options.security_counter.value());
  if (!counter) {
    return fail(Fault::invalid, "--security-counter takes a whole number from 0 to {}.",
                UINT32_MAX);
  }
  const board::Release release{options.version.value(), *counter};
  storage::DraftFile file(path, readable_by_all);
  board::write_update(options.board.value(), release,
                      {open_device(options.kernel.value(), board::Access::read),
                       open_device(options.root.value(), board::Access::read)},
                      read_keys<board::SigningKey>(options.keys),
                      [&](std::string_view piece) { file.write(piece); });
  file.finish();
  return api.present(describe(*options.board, release),
                     views::confirmation("Wrote the update", path));
}

Output verify(const ApiClient& api, const std::string& path, const std::vector<std::string>& keys) {
  board::UpdateReader reader(read_keys<board::PublicKey>(keys), {});
  const auto verified = InputFile::open(path)
                            .and_then([&](const InputFile& file) {
                              return file.read([&](std::string_view piece) { reader.feed(piece); });
                            })
                            .transform([&] {
                              reader.finish();
                              return describe(reader.manifest()->board, reader.manifest()->release);
                            });
  return api.present(verified, views::verified_update);
}

/// The reboot is asked for afterwards, since it would cut off the last look at the progress.
Result<json::value> fetch(const ApiClient& api, const std::string& url, bool reboots) {
  auto firmware =
      api.call("POST", "/firmware/fetch", json::object{{"url", url}, {"reboot", false}});
  while (firmware && views::field(*firmware, "/install/state") != "installed") {
    if (const std::string error = views::field(*firmware, "/install/error"); !error.empty()) {
      return fail(Fault::invalid, "{}", error);
    }
    std::this_thread::sleep_for(limits::shortest_poll_pause);
    firmware = api.call("GET", "/firmware");
  }
  if (firmware && reboots) {
    return api.call("POST", "/machine/reboot").and_then([&](const auto&) { return firmware; });
  }
  return firmware;
}

Output install(const ApiClient& api, const std::string& source, bool reboots) {
  const auto upload = [&](const InputFile& file) {
    return api.upload(std::format("/firmware?reboot={}", reboots), file);
  };
  return api.present(source.contains("://") ? fetch(api, source, reboots)
                                            : InputFile::open(source).and_then(upload),
                     std::bind_front(views::installed_update, reboots));
}

void define_pack_command(Command group) {
  const auto options = std::make_shared<PackOptions>();
  const auto run = [options](const ApiClient& api, const std::string& path) {
    return pack(api, path, *options);
  };
  Command command = group.add_named_client("pack", "Write a signed update", run, "FILE");
  command.add_option("--board", "NAME", options->board, "The board that it is for");
  command.add_option("--version", "VERSION", options->version, "What users see of it");
  command.add_option("--security-counter", "NUMBER", options->security_counter,
                     "No update with a lower one installs over it");
  command.add_option("--kernel", "FILE", options->kernel, "The content of the kernel's partition");
  command.add_option("--root", "FILE", options->root, "The content of the root partition");
  command.add_repeated("--key", "FILE", options->keys, "A private key to sign with");
  for (const char* name : {"--board", "--version", "--security-counter", "--kernel", "--root"}) {
    command.require(name);
  }
}

}  // namespace

void define_firmware_commands(Command group) {
  group.add_named_client("keygen", "Make a signing key, and its .pub beside it", make_key, "FILE");
  define_pack_command(group);

  const auto keys = std::make_shared<std::vector<std::string>>();
  const auto check = [keys](const ApiClient& api, const std::string& path) {
    return keys->empty() ? fail(Fault::invalid, "Name a public key to trust with --key.")
                         : verify(api, path, *keys);
  };
  group.add_named_client("verify", "Check every byte of an update", check, "FILE")
      .add_repeated("--key", "FILE", *keys, "A public key to trust");

  const auto reboots = std::make_shared<std::optional<bool>>();
  const auto run = [reboots](const ApiClient& api, const std::string& source) {
    return install(api, source, reboots->value_or(true));
  };
  group.add_named_client("install", "Install an update from a file or a URL", run, "SOURCE")
      .add_switch("--no-reboot", *reboots, false, "Leave it to start at the next reboot");

  group.add_client("status", "Show the slots and the last update", [](const ApiClient& api) {
    return api.present(api.call("GET", "/firmware"), views::firmware_status);
  });
}

}  // namespace patchbay::cli
