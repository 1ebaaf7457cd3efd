#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "core/error.hpp"
#include "net/http_parser.hpp"
#include "net/listen.hpp"

/// Both ends of HTTP over a Unix socket, whose path may be of any length.
namespace patchbay::net {

/// Replaces whatever is at `socket`, and lets only this user connect.
Result<Acceptor> listen_local(const Executor& executor, const std::filesystem::path& socket);

/// One request, and its reply as that arrives. It blocks.
class LocalCall {
 public:
  struct Request {
    std::string_view method;
    std::string_view target;
    std::string_view accept;
    std::string_view json_body;
    /// In its place: so many bytes from this descriptor.
    int file = -1;
    std::uint64_t file_bytes = 0;
    std::string_view headers;  ///< Further ones, as whole lines.
  };

  /// Returns once the reply's status is known. Fails as `unreachable` when nothing listens.
  Result<> start(const std::filesystem::path& socket, const Request& request);

  [[nodiscard]] unsigned status() const { return parser_.head().status; }
  [[nodiscard]] bool is_done() const { return parser_.done(); }

  /// Reads once, which does not block if `descriptor()` is readable.
  Result<> receive();
  [[nodiscard]] int descriptor() { return connection_.native_handle(); }

  /// The part of the body that was received and not yet taken.
  std::string take_body() { return std::exchange(body_, {}); }

  /// The same, once all of it has come.
  Result<std::string> read_rest();

  /// Hands the rest to `take` as it comes.
  Result<> read_rest(const std::function<Result<>(std::string_view)>& take);

 private:
  Result<> send_file(int file, std::uint64_t bytes);

  asio::io_context context_;
  Socket connection_{context_.get_executor()};
  HttpParser parser_{HttpParser::Kind::response};
  std::string unparsed_;
  std::string body_;
};

}  // namespace patchbay::net
