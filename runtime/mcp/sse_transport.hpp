#pragma once

#include <memory>
#include <string>

#include "mcp/http_target.hpp"
#include "mcp/shared_channel.hpp"

namespace patchbay::mcp {

/// The HTTP+SSE transport of 2024-11-05: all answers come on one event stream, whose first event
/// says where to post messages. The end of that stream closes the transport.
class SseTransport final : public SharedChannel {
 public:
  /// Fails as `not_found` if the address does not speak this transport.
  static Task<Result<std::shared_ptr<Transport>>> open(net::Dialer* dialer, SpoolArea* spools,
                                                       HttpTarget target, Observer observer,
                                                       std::stop_token stop);

  SseTransport(net::Dialer& dialer, SpoolArea& spools, const HttpTarget& target, Observer observer);

  [[nodiscard]] std::string_view kind() const override { return "sse"; }
  [[nodiscard]] std::string_view local_address() const override { return client_.local_address(); }

 private:
  Task<Result<>> write(const Payload* message, std::stop_token stop) override;
  void on_close() override;

  Task<> run();
  Task<Error> read_stream();
  Result<> accept_endpoint(std::string_view reference);

  net::HttpClient client_;
  std::string headers_;
  std::string post_target_;
  Signal opened_;
};

}  // namespace patchbay::mcp
