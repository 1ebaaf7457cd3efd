#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <format>

#include "storage/backup_properties.hpp"
#include "storage/backup_writer.hpp"
#include "storage/restoration.hpp"
#include "storage/settings_store.hpp"
#include "storage/temporary_directory.hpp"

namespace patchbay::storage {
namespace {

namespace fs = std::filesystem;
using Catch::Matchers::ContainsSubstring;
using testing::read_backup;
using testing::TemporaryDirectory;

std::string lines_with(std::string_view third_name) {
  return std::format(
      R"({{"created_at_ms":1,"version":"1","files":[{{"name":"secret.key","bytes":3}},)"
      R"({{"name":"patchbay.db","bytes":4}},{{"name":"{}","bytes":2}}]}})"
      "\nkey\nda\nta\nca",
      third_name);
}

/// An appliance whose database takes several records.
struct Appliance {
  explicit Appliance(const std::string& name) {
    SettingsStore(database).save({.file_address = std::string(600'000, 'x'), .host_names = {name}});
  }

  std::string back_up(const std::function<void()>& meanwhile = [] {}) const {
    BackupWriter writer(directory.path(), testing::backup_key(), "1", 0);
    std::string backup;
    while (!writer.is_done()) {
      backup += writer.next();
      meanwhile();
    }
    CHECK(std::ssize(backup) == writer.size_bytes());
    return backup;
  }

  TemporaryDirectory directory;
  Database database{directory.path()};
  Vault vault{directory.path()};
};

void stage(const TemporaryDirectory& target, std::string_view backup) {
  Restoration restoration(target.path(), "a passphrase");
  restoration.reader().feed(backup);
  restoration.commit();
}

std::string name_in(const TemporaryDirectory& directory) {
  Database database(directory.path());
  return SettingsStore(database).load().host_names.at(0);
}

TEST_CASE("A backup holds the moment at which it began, while writes go on") {
  Appliance appliance("before");
  const std::string backup = appliance.back_up([&] {
    for (const char filler : {'a', 'b', 'c'}) {
      SettingsStore(appliance.database)
          .save({.file_address = std::string(900'000, filler), .host_names = {"after"}});
    }
    appliance.database.shrink();
  });
  const TemporaryDirectory target;
  stage(target, backup);
  finish_replacement(target.path());
  CHECK(name_in(target) == "before");
  CHECK(Vault(target.path()).open(appliance.vault.seal("secret")) == "secret");
}

TEST_CASE("A replacement that was cut short at any step ends with the new data, whole") {
  const std::string backup = Appliance("new").back_up();
  const Appliance old("old");
  const std::vector<std::function<void(const fs::path&)>> steps{
      [](const fs::path&) {},
      [](const fs::path& data) { fs::remove(data / "patchbay.db-wal"); },
      [](const fs::path& data) { fs::remove(data / "patchbay.db"); },
      [](const fs::path& data) { fs::remove(data / "secret.key"); },
      [](const fs::path& data) {
        fs::rename(data / "replacement.committed", data / "replacement.moving");
      },
      [](const fs::path& data) {
        fs::rename(data / "replacement.moving/patchbay.db", data / "patchbay.db");
      },
      [](const fs::path& data) {
        fs::rename(data / "replacement.moving/secret.key", data / "secret.key");
      }};
  for (std::size_t done = 1; done <= steps.size(); ++done) {
    const TemporaryDirectory target;
    for (const auto& [name, bytes] : old.directory.contents()) {
      target.write(name, bytes);
    }
    stage(target, backup);
    for (const auto& step : steps | std::views::take(done)) {
      step(target.path());
    }
    finish_replacement(target.path());
    CHECK(target.contents() == read_backup(backup));
  }
}

TEST_CASE("A backup of a damaged database replaces nothing") {
  Appliance appliance("source");
  appliance.database.execute("PRAGMA ignore_check_constraints = ON; UPDATE settings SET id = 2");
  const TemporaryDirectory target;
  CHECK_THROWS_WITH(stage(target, appliance.back_up()),
                    ContainsSubstring("damaged when the backup was made"));
  CHECK(fs::is_empty(target.path()));
}

TEST_CASE("Every changed, missing or extra byte of a backup is refused") {
  const std::string backup = testing::seal_lines(lines_with("tls/authority.key"));
  REQUIRE(read_backup(backup) == testing::Files{{"secret.key", "key"},
                                                {"patchbay.db", "data"},
                                                {"tls/authority.key", "ca"}});
  for (std::size_t index = 0; index < backup.size(); ++index) {
    std::string changed = backup;
    changed[index] = static_cast<char>(changed[index] ^ (1 << (index % 8)));
    CHECK_FALSE(read_backup(changed));
    CHECK_FALSE(read_backup(backup.substr(0, index)));
    CHECK_FALSE(read_backup(std::string(backup).erase(index, 1)));
    CHECK_FALSE(read_backup(std::string(backup).insert(index + 1, 1, '\0')));
  }
}

TEST_CASE("A backup cannot write outside the files that backups hold") {
  for (const char* name : {"../a.key", "/tls/a.key", "tls/../a.key", "tls/a/b.key", "machine.json",
                           "tls/a\\u0000.key", "secret.key"}) {
    INFO(name);
    CHECK_FALSE(read_backup(testing::seal_lines(lines_with(name))));
  }
}

TEST_CASE("Mutated records keep their properties") {
  testing::Dice dice;
  for (int round = 0; round < 500; ++round) {
    CHECK_NOTHROW(testing::check_backup(dice.damage(lines_with("tls/a.key"))));
  }
}

}  // namespace
}  // namespace patchbay::storage
