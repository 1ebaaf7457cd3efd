#pragma once

#include <cstdint>
#include <expected>
#include <format>
#include <string>
#include <utility>

namespace patchbay {

/// The kind of a failure. Each interface maps it to its own status codes.
enum class Fault : std::uint8_t {
  invalid,
  unauthorized,
  forbidden,
  not_found,
  conflict,
  too_large,
  no_space,  ///< A quota, or the disk, is full.
  throttled,
  overloaded,
  timeout,
  cancelled,
  unreachable,  ///< The request surely did not reach the peer, so it is safe to repeat.
  upstream,     ///< The peer failed, and may have acted on the request first.
  internal,
};

/// An expected failure. The message is a sentence for people: what failed, why, and what to do.
struct Error {
  Fault fault = Fault::internal;
  std::string message;
};

template <class T = void>
using Result = std::expected<T, Error>;

template <class... Args>
std::unexpected<Error> fail(Fault fault, std::format_string<Args...> format, Args&&... args) {
  return std::unexpected(Error{fault, std::format(format, std::forward<Args>(args)...)});
}

/// Hands the error of `failed` on as a result of another type.
template <class T>
std::unexpected<Error> fail(const Result<T>& failed) {
  return std::unexpected(failed.error());
}

inline std::unexpected<Error> cancelled() {
  return std::unexpected(Error{Fault::cancelled, "The request was cancelled."});
}

}  // namespace patchbay
