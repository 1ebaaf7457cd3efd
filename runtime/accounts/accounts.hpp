#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "accounts/throttle.hpp"
#include "accounts/tokens.hpp"
#include "accounts/turnstile.hpp"
#include "core/error.hpp"
#include "core/worker.hpp"
#include "storage/session_store.hpp"
#include "storage/user_store.hpp"

namespace patchbay::accounts {

struct User {
  std::int64_t id = 0;
  std::string name;
};

/// A signed-in browser.
struct Session {
  User user;
  /// Compare it with `secrets_equal`.
  std::string csrf_token;
};

struct SignedIn {
  Session session;
  /// The cookie's value. It holds for `limits::session_time`.
  std::string cookie;
};

/// What someone typed, and the IP address that it came from.
struct Attempt {
  std::string name;
  std::string password;
  std::string address;
};

/// The time, which tests replace.
struct Clocks {
  std::function<Clock::time_point()> steady = Clock::now;
  std::function<std::int64_t()> unix_ms = unix_time_ms;
};

/// Users and their sessions, all in memory. For the reactor thread. A task ends after its commit,
/// and throws `storage::StorageError` if that fails. Those that hash a password take turns, and
/// fail as `overloaded` when `limits::waiting_passwords` are waiting.
class Accounts {
 public:
  /// Reads the database on the calling thread, so `storage_worker` must be idle.
  Accounts(storage::Database& database, Tokens& tokens, Worker& storage_worker,
           Worker& password_worker, Clocks clocks = {});

  [[nodiscard]] bool setup_required() const { return users_.empty(); }

  /// As "ABCD-EFGH-JKMN". Each start makes a new one, which counts only for setup and a rescue.
  [[nodiscard]] const std::string& setup_code() const { return setup_code_; }
  void choose_setup_code(std::string code) { setup_code_ = std::move(code); }

  /// For whoever acts as the owner before setup. Fails as `set_up` does.
  [[nodiscard]] Result<> check_setup_code(std::string_view code, const Attempt& attempt);

  /// Lets whoever has the setup code choose the administrator's password, once.
  void offer_rescue() { offers_rescue_ = !setup_required(); }
  [[nodiscard]] bool offers_rescue() const { return offers_rescue_; }

  /// Ends the administrator's other sessions. Fails as `set_up` does.
  Task<Result<SignedIn>> rescue(std::string code, Attempt attempt);

  /// The first user, as whom the admin socket acts.
  [[nodiscard]] std::optional<User> administrator() const;

  /// Creates the administrator. Fails as `conflict` once done, `throttled`, `forbidden` for a wrong
  /// code, or `invalid` for a bad name or password.
  Task<Result<SignedIn>> set_up(std::string code, Attempt attempt);

  /// Fails as `unauthorized` or `throttled`.
  Task<Result<SignedIn>> sign_in(Attempt attempt);

  /// For `Retry-After`, when an attempt has failed as `throttled`.
  [[nodiscard]] std::chrono::seconds retry_after(const Attempt& attempt) const;

  /// Gives nothing for an unknown, ended or expired session.
  [[nodiscard]] std::optional<Session> find_session(std::string_view cookie) const;

  Task<> sign_out(std::string cookie);

  /// Gives the user a random password, ends the user's sessions and lifts the throttle. Fails as
  /// `not_found`.
  Task<Result<std::string>> reset_password(std::string name);

 private:
  [[nodiscard]] Result<> check_throttle(const Attempt& attempt) const;
  [[nodiscard]] Result<> check_code(std::string_view code, const Attempt& attempt);
  Task<> set_password(storage::UserRecord* user, std::string password);
  storage::UserRecord* find_user(std::string_view name);
  Task<SignedIn> start_session(storage::UserRecord user);

  storage::UserStore user_store_;
  storage::SessionStore session_store_;
  Tokens& tokens_;
  Worker& storage_worker_;
  Worker& password_worker_;
  Clocks clocks_;
  std::vector<storage::UserRecord> users_;
  std::vector<storage::SessionRecord> sessions_;
  std::string setup_code_;
  bool offers_rescue_ = false;
  Throttle throttle_;
  /// Held from the check of a password to the commit, and for every change to `users_`.
  Turnstile password_turns_;
};

}  // namespace patchbay::accounts
