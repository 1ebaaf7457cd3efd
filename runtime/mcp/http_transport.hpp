#pragma once

#include <optional>
#include <string>

#include "mcp/http_target.hpp"
#include "mcp/transport.hpp"
#include "net/sse_parser.hpp"

namespace patchbay::mcp {

/// Streamable HTTP, in both eras. Each request has a connection to itself, so its result streams
/// straight to the sink, and a slow reader holds up only its own server's socket.
class HttpTransport final : public Transport {
 public:
  HttpTransport(net::Dialer& dialer, const HttpTarget& target, Observer observer);

  [[nodiscard]] std::string_view kind() const override { return "http"; }
  Task<Result<Answer>> exchange(const Request* request, ResultSink* sink,
                                std::stop_token stop) override;
  Task<Result<>> send(std::string message, std::stop_token stop) override;
  void settle(Revision revision) override;
  Task<Result<bool>> listen() override;
  [[nodiscard]] bool has_request_streams() const override { return true; }
  [[nodiscard]] bool has_session() const override { return has_session_; }
  [[nodiscard]] std::string_view local_address() const override { return client_.local_address(); }

 private:
  /// An event stream, and the request whose answer it should bring, if any.
  struct Events {
    net::HttpCall* call;
    std::uint64_t id;
    ResultSink* sink;
    net::SseParser parser;
  };

  void on_close() override { client_.close(); }
  Task<> say_goodbye(std::stop_token stop) override;

  Task<Result<Answer>> read_refusal(net::HttpCall* call, std::uint64_t id);
  Task<Result<Answer>> read_resumable(Events* events, std::stop_token stop);
  Task<Result<std::optional<Answer>>> read_events(Events* events);
  Result<std::optional<Answer>> end_event(MessageReader& reader, const Events& events);
  Task<Result<bool>> open_stream(net::HttpCall* call, std::string last_event_id);
  void note_session(const net::HttpHead& response);
  [[nodiscard]] net::HttpRequest request_with(std::string_view headers) const;

  net::HttpClient client_;
  /// The administrator's headers, then those of the session.
  std::string headers_;
  std::string post_headers_;
  bool has_session_ = false;
  bool is_settled_ = false;
};

}  // namespace patchbay::mcp
