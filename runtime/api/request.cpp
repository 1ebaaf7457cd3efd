#include "api/request.hpp"

#include <boost/describe/enum.hpp>
#include <boost/describe/enum_to_string.hpp>
#include <boost/json/serialize.hpp>

#include "core/text.hpp"
#include "net/url.hpp"
#include "system/failures.hpp"

namespace patchbay {

BOOST_DESCRIBE_ENUM(Fault, invalid, unauthorized, forbidden, not_found, conflict, too_large,
                    no_space, throttled, overloaded, timeout, cancelled, unreachable, upstream,
                    internal)

}  // namespace patchbay

namespace patchbay::api {

std::int64_t Request::id() const {
  return parse_number<std::int64_t>(parameter).value_or(0);
}

std::optional<std::string> Request::query(std::string_view name) const {
  return net::query_parameter(exchange->request().target, name);
}

Result<std::optional<std::int64_t>> Request::number(std::string_view name, std::int64_t lowest,
                                                    std::int64_t highest) const {
  const auto text = query(name);
  const auto number = text.and_then(parse_number<std::int64_t>);
  if (text && !(number >= lowest && number <= highest)) {
    return fail(Fault::invalid, "The parameter \"{}\" must be a whole number from {} to {}.", name,
                lowest, highest);
  }
  return number;
}

Result<> Request::respond(const json::value& value, unsigned status) const {
  exchange->respond(status, json_type, json::serialize(value));
  return {};
}

Result<> Request::respond_empty() const {
  exchange->set_status(204);
  return {};
}

Task<> answer_failure(net::HttpExchange* exchange, Handled handling) {
  if (const Result<> handled = co_await system::catching(std::move(handling)); !handled) {
    respond_error(*exchange, handled.error());
  }
}

void respond_error(net::HttpExchange& exchange, const Error& error) {
  respond_error(exchange, error, net::status_for(error.fault));
}

void respond_error(net::HttpExchange& exchange, const Error& error, unsigned status) {
  if (exchange.flushes() > 0) {
    exchange.abort();
    return;
  }
  if (error.fault == Fault::overloaded) {
    exchange.add_header("Retry-After", "1");
  }
  const json::object detail{{"code", boost::describe::enum_to_string(error.fault, "internal")},
                            {"message", printable(error.message)}};
  exchange.respond(status, json_type, json::serialize(json::object{{"error", detail}}));
}

void refuse_method(net::HttpExchange& exchange, std::string_view allowed) {
  exchange.add_header("Allow", allowed);
  respond_error(exchange, {Fault::invalid, std::format("This route takes {}.", allowed)}, 405);
}

}  // namespace patchbay::api
