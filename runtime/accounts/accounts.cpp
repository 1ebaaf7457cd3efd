#include "accounts/accounts.hpp"

#include <algorithm>
#include <utility>

#include "accounts/credentials.hpp"
#include "accounts/password.hpp"
#include "core/crypto.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

// Tasks resume in the order of their commits, and each changes the memory before it waits again.
// So the memory always shows the database as it was after some commit.
namespace patchbay::accounts {
namespace {

using storage::SessionRecord;
using storage::UserRecord;

constexpr int setup_code_groups = 3;
constexpr int password_groups = 5;

std::unexpected<Error> too_many_waiting() {
  return fail(Fault::overloaded, "Too many sign-ins are waiting. Try again in a moment.");
}

std::unexpected<Error> already_set_up() {
  return fail(Fault::conflict, "The administrator has been created already. Sign in instead.");
}

std::unexpected<Error> no_rescue() {
  return fail(Fault::conflict, "No reset of the password is on offer. Sign in instead.");
}

/// The CSRF token follows from the cookie, so it needs no storage, and does not give it away.
Session make_session(const UserRecord& user, std::string_view cookie) {
  return {{user.id, user.name}, to_hex(hash_secret(std::format("csrf:{}", cookie)))};
}

}  // namespace

Accounts::Accounts(storage::Database& database, Tokens& tokens, Worker& storage_worker,
                   Worker& password_worker, Clocks clocks)
    : user_store_(database),
      session_store_(database),
      tokens_(tokens),
      storage_worker_(storage_worker),
      password_worker_(password_worker),
      clocks_(std::move(clocks)),
      users_(user_store_.list()),
      sessions_(session_store_.list()),
      setup_code_(make_code(setup_code_groups)),
      password_turns_(limits::waiting_passwords) {}

std::optional<User> Accounts::administrator() const {
  if (users_.empty()) {
    return std::nullopt;
  }
  return User{users_.front().id, users_.front().name};
}

Task<Result<SignedIn>> Accounts::set_up(std::string code, Attempt attempt) {
  const Result<> checked = check_setup_code(code, attempt)
                               .and_then([&] { return check_name("user", attempt.name); })
                               .and_then([&] { return check_password(attempt.password); });
  if (!checked) {
    co_return fail(checked);
  }
  const Turnstile::Turn turn = co_await password_turns_.enter();
  if (!turn) {
    co_return too_many_waiting();
  }
  UserRecord user{.name = attempt.name};
  user.password_hash =
      co_await password_worker_.run([&] { return hash_password(attempt.password); });
  const std::optional<std::int64_t> id = co_await storage_worker_.run(
      [&] { return user_store_.insert_first(user.name, user.password_hash); });
  if (!id) {
    co_return already_set_up();
  }
  user.id = *id;
  users_.push_back(user);
  tokens_.adopt(user.id, user.name);
  throttle_.record_success(attempt.address);
  co_return co_await start_session(user);
}

Task<Result<SignedIn>> Accounts::rescue(std::string code, Attempt attempt) {
  if (!offers_rescue_) {
    co_return no_rescue();
  }
  const Result<> checked =
      check_code(code, attempt).and_then([&] { return check_password(attempt.password); });
  if (!checked) {
    co_return fail(checked);
  }
  const Turnstile::Turn turn = co_await password_turns_.enter();
  if (!turn) {
    co_return too_many_waiting();
  }
  if (!offers_rescue_) {
    co_return no_rescue();
  }
  co_await set_password(&users_.front(), attempt.password);
  offers_rescue_ = false;
  co_return co_await start_session(users_.front());
}

Task<Result<SignedIn>> Accounts::sign_in(Attempt attempt) {
  if (const Result<> allowed = check_throttle(attempt); !allowed) {
    co_return fail(allowed);
  }
  const Turnstile::Turn turn = co_await password_turns_.enter();
  if (!turn) {
    co_return too_many_waiting();
  }
  // Guesses that were sent all at once have not been counted until now.
  if (const Result<> allowed = check_throttle(attempt); !allowed) {
    co_return fail(allowed);
  }
  const UserRecord* known = find_user(attempt.name);
  const UserRecord user = known != nullptr ? *known : UserRecord();
  const bool matches = co_await password_worker_.run(
      [&] { return verify_password(attempt.password, user.password_hash); });
  if (!matches) {
    throttle_.record_failure(attempt.address, attempt.name, clocks_.steady());
    co_return fail(Fault::unauthorized, "The name or the password is wrong.");
  }
  throttle_.record_success(attempt.address);
  co_return co_await start_session(user);
}

std::chrono::seconds Accounts::retry_after(const Attempt& attempt) const {
  return throttle_.wait(attempt.address, attempt.name, clocks_.steady());
}

std::optional<Session> Accounts::find_session(std::string_view cookie) const {
  const auto session =
      std::ranges::find(sessions_, hash_secret(cookie), &SessionRecord::cookie_hash);
  if (session == sessions_.end() || session->expires_at_ms <= clocks_.unix_ms()) {
    return std::nullopt;
  }
  const auto user = std::ranges::find(users_, session->user_id, &UserRecord::id);
  return user != users_.end() ? std::optional(make_session(*user, cookie)) : std::nullopt;
}

Task<> Accounts::sign_out(std::string cookie) {
  sessions_ = co_await storage_worker_.run([&] {
    session_store_.remove(hash_secret(cookie));
    return session_store_.list();
  });
}

Task<Result<std::string>> Accounts::reset_password(std::string name) {
  const Turnstile::Turn turn = co_await password_turns_.enter();
  if (!turn) {
    co_return too_many_waiting();
  }
  if (setup_required()) {
    co_return fail(Fault::not_found, "There is no user yet. Open the page to create the first.");
  }
  UserRecord* user = find_user(name);
  if (user == nullptr) {
    co_return fail(Fault::not_found, "There is no user named \"{}\". The administrator is \"{}\".",
                   printable(name, limits::account_name_characters), users_.front().name);
  }
  const std::string password = make_code(password_groups);
  co_await set_password(user, password);
  co_return password;
}

Task<> Accounts::set_password(UserRecord* user, std::string password) {
  const std::string hash = co_await password_worker_.run([&] { return hash_password(password); });
  const std::int64_t id = user->id;
  co_await storage_worker_.run([&] { user_store_.set_password(id, hash); });
  user->password_hash = hash;
  std::erase_if(sessions_, [id](const SessionRecord& session) { return session.user_id == id; });
  throttle_ = Throttle();
}

Result<> Accounts::check_throttle(const Attempt& attempt) const {
  const std::chrono::seconds wait = retry_after(attempt);
  if (wait == std::chrono::seconds::zero()) {
    return {};
  }
  const auto minutes = std::chrono::ceil<std::chrono::minutes>(wait).count();
  return fail(Fault::throttled, "Too many attempts have failed. Try again in {} {}.", minutes,
              minutes == 1 ? "minute" : "minutes");
}

Result<> Accounts::check_setup_code(std::string_view code, const Attempt& attempt) {
  return setup_required() ? check_code(code, attempt) : already_set_up();
}

Result<> Accounts::check_code(std::string_view code, const Attempt& attempt) {
  if (const Result<> allowed = check_throttle(attempt); !allowed) {
    return fail(allowed);
  }
  if (!codes_match(code, setup_code_)) {
    throttle_.record_failure(attempt.address, attempt.name, clocks_.steady());
    return fail(Fault::forbidden,
                "The setup code is wrong. Use the one that Patchbay printed when it last started.");
  }
  return {};
}

UserRecord* Accounts::find_user(std::string_view name) {
  const auto has_name = [name](const UserRecord& user) {
    return equals_ignoring_case(user.name, name);
  };
  const auto found = std::ranges::find_if(users_, has_name);
  return found != users_.end() ? &*found : nullptr;
}

Task<SignedIn> Accounts::start_session(UserRecord user) {
  const std::string cookie = make_secret();
  const std::int64_t lifetime_ms = std::chrono::milliseconds(limits::session_time).count();
  const SessionRecord session{hash_secret(cookie), user.id, clocks_.unix_ms() + lifetime_ms};
  sessions_ = co_await storage_worker_.run([&] {
    session_store_.insert(session, limits::user_sessions);
    return session_store_.list();
  });
  co_return SignedIn{make_session(user, cookie), cookie};
}

}  // namespace patchbay::accounts
