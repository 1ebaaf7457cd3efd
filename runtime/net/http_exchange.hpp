#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/mutex.hpp"
#include "net/http_connection.hpp"

namespace patchbay::net {

/// Who is at the other end of a connection.
struct Peer {
  std::string address;           ///< Empty on the admin socket.
  std::string local_address;     ///< The one that it connected to.
  bool is_admin_socket = false;  ///< So the peer can read the data directory.
  bool is_loopback = false;      ///< It connected to a loopback address.
};

/// A request and its response, as a handler sees them. It serves each request of one connection.
///
/// The handler sets the status and headers and appends to body(). If it never flushes, the response
/// goes in one write, with its length, when the handler returns. Otherwise it streams.
class HttpExchange : public std::enable_shared_from_this<HttpExchange> {
 public:
  HttpExchange(Socket socket, Lease lease, MemoryBudget& budget, Peer peer);

  [[nodiscard]] const HttpHead& request() const { return connection_.head(); }
  [[nodiscard]] const Peer& peer() const { return peer_; }
  [[nodiscard]] bool is_secure() { return connection_.stream().is_secure(); }

  /// The next piece of the request's body, valid until the next read. Empty at the end.
  Task<Result<std::string_view>> read_body();
  [[nodiscard]] bool body_done() const { return connection_.body_done(); }

  /// Fails as `too_large`, before reading if the request states its length.
  Task<Result<std::string>> read_whole_body(std::size_t limit_bytes);

  /// Spares the connection when room has to be made for others, and lets it idle longer.
  void mark_authenticated() { authenticated_ = true; }

  /// If the request is refused with its body unread, the rest is read for as long as it flows. A
  /// browser looks at no answer until it has sent all.
  void hear_out() { hears_out_ = true; }

  /// Stops when the peer is found to have gone.
  [[nodiscard]] std::stop_token hangup() const { return hangup_.get_token(); }

  /// These two count until the first flush. `type` must be a constant.
  void set_status(unsigned status, std::string_view type = {});
  void add_header(std::string_view name, std::string_view value);

  /// Before the first flush: the body will have just this length, so it needs no chunks.
  void promise_length(std::uint64_t bytes) { promised_bytes_ = bytes; }

  /// What has not been sent yet.
  [[nodiscard]] std::string& body() { return body_; }

  /// A whole response.
  void respond(unsigned status, std::string_view type, std::string_view body);

  /// Sends body(), and waits while the peer reads too slowly. Fails as `cancelled` if it has gone.
  Task<Result<>> flush();

  /// How often the body was flushed. Once it was, the status can no longer change.
  [[nodiscard]] std::size_t flushes() const { return flushes_; }

  /// Until the handler returns, `speak` runs after each `limits::heartbeat_interval` without a
  /// write. If it gives true, what it has appended to body() is sent at once.
  void on_silence(std::function<bool()> speak) { speak_ = std::move(speak); }

  /// Closes the connection, so that the peer cannot take what it has for a whole response.
  void abort();

 private:
  friend class HttpServer;

  /// What the connection is waiting for its peer to do.
  enum class Wait : std::uint8_t { nothing, request, body, room, goodbye };

  Task<Result<>> next_request();
  Task<bool> finish(bool keep_open);
  Task<> linger();
  Task<Result<>> send(bool is_last);
  Task<Result<>> write(std::string_view first, std::string_view second, std::string_view third);
  static Task<> send_heartbeat(std::shared_ptr<HttpExchange> exchange);
  void append_head(std::string& out) const;
  [[nodiscard]] bool is_chunked() const { return !promised_bytes_ && !request().is_http_1_0; }
  [[nodiscard]] bool stays_open() const;
  void wait_for(Wait wait);
  void check_times(Clock::time_point now);

  HttpConnection connection_;
  Peer peer_;
  std::stop_source hangup_;
  bool authenticated_ = false;
  Wait wait_ = Wait::request;
  Clock::time_point since_ = Clock::now();

  bool may_continue_ = false;
  bool must_close_ = false;
  bool hears_out_ = false;
  unsigned status_ = 0;
  std::string_view type_;
  std::string headers_;
  std::string body_;
  std::optional<std::uint64_t> promised_bytes_;
  std::size_t flushes_ = 0;
  std::function<bool()> speak_;

  Mutex writing_;
  std::string framing_;
  std::string sending_;
};

}  // namespace patchbay::net
