#include "cli/api_client.hpp"

#include "cli/data_directory.hpp"
#include "cli/views.hpp"
#include "core/limits.hpp"
#include "net/url.hpp"

namespace patchbay::cli {
namespace {

std::unexpected<Error> read_refusal(net::LocalCall& call) {
  const Fault fault = call.status() == 404 ? Fault::not_found : Fault::upstream;
  const Result<json::value> answer = call.read_rest().and_then(parse_answer);
  const std::string message = answer ? views::field(*answer, "/error/message") : "";
  if (message.empty()) {
    return fail(fault, "The appliance answered with status {}.", call.status());
  }
  return fail(fault, "{}", message);
}

Result<json::value> read_answer(const std::unique_ptr<net::LocalCall>& call) {
  return call->read_rest().and_then(parse_answer);
}

}  // namespace

Result<json::value> ApiClient::call(std::string_view method, std::string_view path,
                                    const json::value& body) const {
  return start({method, path, "application/json", body.is_null() ? "" : json::serialize(body)})
      .and_then(read_answer);
}

Result<json::value> ApiClient::change(std::string_view path, const Edit& edit) const {
  const Result<json::object> changes =
      call("GET", path).and_then([&](const json::value& saved) { return edit(saved.as_object()); });
  if (!changes) {
    return fail(changes);
  }
  if (changes->empty()) {
    return fail(Fault::invalid, "Nothing to change. Add --help to see the options.");
  }
  return call("PATCH", path, *changes);
}

Result<std::unique_ptr<net::LocalCall>> ApiClient::stream(std::string_view path,
                                                          const json::value& body) const {
  return start({"POST", path, "text/event-stream", json::serialize(body)});
}

Result<json::value> ApiClient::upload(std::string_view path, const InputFile& file,
                                      std::string_view headers) const {
  return start({"POST", path, "application/json", "", file.descriptor.get(), file.bytes, headers})
      .and_then(read_answer);
}

Result<std::unique_ptr<net::LocalCall>> ApiClient::download(std::string_view path) const {
  return start({"GET", path, "*/*"});
}

Result<std::unique_ptr<net::LocalCall>> ApiClient::start(net::LocalCall::Request request) const {
  auto call = std::make_unique<net::LocalCall>();
  const std::string target = std::format("/api/v1{}", request.target);
  request.target = target;
  const Result<> started = call->start(invocation_.data_directory / admin_socket_name, request);
  if (!started && started.error().fault == Fault::unreachable) {
    return fail(Fault::unreachable,
                "Patchbay is not running in {} ({}). Start it with \"patchbay serve\", or name its "
                "data directory with --data. An installed service needs sudo.",
                invocation_.data_directory.string(), started.error().message);
  }
  if (!started) {
    return fail(started);
  }
  if (call->status() / 100 != 2) {
    return read_refusal(*call);
  }
  return call;
}

Output ApiClient::present(const Result<json::value>& answer, const View& view) const {
  return answer.transform(prints_json() ? View(views::json_line) : view);
}

Result<json::value> parse_answer(std::string_view text) {
  json::parse_options options;
  // The API wraps a server's tool definitions, which may themselves be as deep as the limit.
  options.max_depth = 2 * limits::json_depth;
  options.numbers = json::number_precision::precise;
  options.allow_invalid_utf16 = true;
  boost::system::error_code error;
  json::value answer = text.empty() ? json::object() : json::parse(text, error, {}, options);
  if (error) {
    return fail(Fault::upstream, "The appliance's answer is not JSON.");
  }
  return answer;
}

std::string item_path(std::string_view collection, std::string_view name, std::string_view action) {
  return std::format("/{}/{}{}{}", collection, net::encode_segment(name), action.empty() ? "" : "/",
                     action);
}

}  // namespace patchbay::cli
