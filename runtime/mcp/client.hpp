#pragma once

#include <memory>
#include <string>

#include "mcp/transport.hpp"

namespace patchbay::mcp {

/// What a server said of itself when the session opened.
struct Greeting {
  Revision revision = modern;
  std::string name;
  std::string version;
  std::string instructions;
  bool has_tools = false;
  bool announces_tool_changes = false;
  bool has_resources = false;
  bool has_prompts = false;
  bool has_files_extension = false;
};

/// An open session with a server, of either era, on any transport.
class Client {
 public:
  /// Starts to listen for the server's change notices, if it sends any.
  Client(std::shared_ptr<Transport> transport, Greeting greeting, Lease lease);
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { close(); }

  /// As `Transport::exchange`. A request that is given up is also cancelled at the server.
  Task<Result<Answer>> request(Call call, ResultSink* sink, std::stop_token stop);

  void close();

  [[nodiscard]] const Greeting& greeting() const { return greeting_; }
  [[nodiscard]] const Transport& transport() const { return *transport_; }

  /// Whether the server wants a call's name and marked arguments repeated in headers.
  [[nodiscard]] bool mirrors_headers() const {
    return greeting_.revision == modern && transport_->has_request_streams();
  }

 private:
  Task<Result<Answer>> judge_refusal(Answer refusal, std::stop_token stop);

  std::shared_ptr<Transport> transport_;
  Greeting greeting_;
  Lease lease_;
};

}  // namespace patchbay::mcp
