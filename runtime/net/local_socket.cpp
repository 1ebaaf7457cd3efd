#include "net/local_socket.hpp"

#include <fcntl.h>

#include <array>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/write.hpp>

#include "core/descriptor.hpp"
#include "core/limits.hpp"

namespace patchbay::net {
namespace {

namespace fs = std::filesystem;

/// A socket's address holds only 107 bytes, so it names the directory by a descriptor.
class ShortPath {
 public:
  explicit ShortPath(const fs::path& socket)
      : directory_(::open(socket.parent_path().c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC)) {
    if (!directory_) {
      throw boost::system::system_error(errno, boost::system::system_category());
    }
    path_ = std::format("/proc/self/fd/{}/{}", directory_.get(), socket.filename().string());
  }

  [[nodiscard]] Endpoint endpoint() const { return asio::local::stream_protocol::endpoint(path_); }

 private:
  Descriptor directory_;
  std::string path_;
};

}  // namespace

Result<Acceptor> listen_local(const Executor& executor, const fs::path& socket) {
  try {
    fs::remove(socket);
    const ShortPath path(socket);
    Acceptor acceptor(executor, path.endpoint().protocol());
    acceptor.bind(path.endpoint());
    fs::permissions(socket, fs::perms::owner_read | fs::perms::owner_write);
    acceptor.listen();
    return acceptor;
  } catch (const boost::system::system_error& error) {
    return fail(Fault::internal, "Cannot listen on {}: {}.", socket.string(),
                error.code().message());
  }
}

Result<> LocalCall::start(const fs::path& socket, const Request& request) {
  try {
    connection_.connect(ShortPath(socket).endpoint());
  } catch (const boost::system::system_error& error) {
    return fail(Fault::unreachable, "{}", error.code().message());
  }
  const std::string message = std::format(
      "{} {} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAccept: {}\r\n{}"
      "Content-Type: {}\r\nContent-Length: {}\r\n\r\n{}",
      request.method, request.target, request.accept, request.headers,
      request.file < 0 ? "application/json" : "application/octet-stream",
      request.json_body.size() + request.file_bytes, request.json_body);
  // A refusal can come before all is written, so only the read's outcome counts.
  ErrorCode ignored;
  asio::write(connection_, asio::buffer(message), ignored);
  Result<> received = send_file(request.file, request.file_bytes);
  while (received && !parser_.has_head()) {
    received = receive();
  }
  return received;
}

Result<> LocalCall::send_file(int file, std::uint64_t bytes) {
  std::array<char, limits::window_bytes> window;
  for (ErrorCode is_refused; bytes > 0 && !is_refused && connection_.available(is_refused) == 0;) {
    const ssize_t count =
        ::read(file, window.data(), std::min<std::uint64_t>(window.size(), bytes));
    if (count <= 0) {
      return fail(Fault::invalid, "The file could not be read to its end: {}.",
                  count == 0 ? "it has shrunk" : last_system_error());
    }
    bytes -= asio::write(connection_, asio::buffer(window, count), is_refused);
  }
  return {};
}

Result<> LocalCall::receive() {
  std::array<char, limits::window_bytes> window;
  ErrorCode error;
  unparsed_.append(window.data(), connection_.read_some(asio::buffer(window), error));
  if (error == asio::error::eof && parser_.end_input()) {
    return {};
  }
  if (error) {
    return fail(Fault::upstream, "The connection to Patchbay was lost: {}.", error.message());
  }
  std::string_view input = unparsed_;
  while (!parser_.done()) {
    const Result<HttpParser::Step> step = parser_.parse(input);
    if (!step) {
      return fail(step);
    }
    if (step->used == 0) {
      break;
    }
    body_ += step->body;
    input.remove_prefix(step->used);
  }
  unparsed_.erase(0, unparsed_.size() - input.size());
  return {};
}

Result<std::string> LocalCall::read_rest() {
  std::string rest;
  const auto keep = [&](std::string_view piece) {
    rest += piece;
    return Result<>();
  };
  return read_rest(keep).transform([&] { return std::move(rest); });
}

Result<> LocalCall::read_rest(const std::function<Result<>(std::string_view)>& take) {
  Result<> taken = take(take_body());
  while (taken && !is_done()) {
    taken = receive().and_then([&] { return take(take_body()); });
  }
  return taken;
}

}  // namespace patchbay::net
