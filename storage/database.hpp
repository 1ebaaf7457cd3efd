#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "storage/migrations.hpp"
#include "storage/statement.hpp"

namespace patchbay::storage {

inline constexpr std::string_view database_name = "patchbay.db";

/// The connection to `patchbay.db`. It and the stores built on it block, serve one thread at a
/// time, and throw `StorageError`. A write is on the disk when its call returns.
class Database {
 public:
  /// A held upgrade shows the new format, but none of it is on the disk before `commit_upgrade`.
  /// Until then nothing else may be written.
  enum class Upgrade : std::uint8_t { commit, hold };

  /// Opens or creates the database in `data_directory`, which must exist, and brings it to the
  /// current format. A newer database, or another program's, is refused and left as it is.
  explicit Database(const std::filesystem::path& data_directory,
                    Migrations migrations = schema_migrations(), Upgrade upgrade = Upgrade::commit);

  /// Does nothing unless an upgrade is held.
  void commit_upgrade();

  /// Makes the statement that is running fail. Any thread may call it.
  void interrupt();

  // The rest is for the stores: SQL stands only in this folder.

  void execute(const std::string& script);
  Statement prepare(std::string_view sql) { return {connection_.get(), sql}; }

  /// The same for a statement that runs often: it is prepared once. `sql` must be a constant.
  Statement& cached(const char* sql);

  /// Gives up to 2 MiB of free pages back to the file system. Gives whether there are more. Its
  /// time grows with their number, so whoever deletes much calls it after each batch.
  bool shrink();

  /// Commits all that `work` writes, or nothing if it throws.
  template <class Work>
  void transact(Work work) {
    cached("BEGIN IMMEDIATE").run();
    try {
      work();
      cached("COMMIT").run();
    } catch (...) {
      roll_back();
      throw;
    }
  }

  /// The same for what is worthless until a later commit: a power cut before that may undo it.
  void transact_unsynced(const std::function<void()>& work);

 private:
  struct Close {
    void operator()(sqlite3* connection) const;
  };

  std::size_t read_format(std::size_t newest_format);
  void configure(bool is_new);
  void migrate(Migrations migrations, std::size_t format);
  void roll_back() noexcept;

  std::unique_ptr<sqlite3, Close> connection_;
  std::map<const char*, Statement> cache_;
};

}  // namespace patchbay::storage
