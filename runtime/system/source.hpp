#pragma once

#include <functional>
#include <string_view>

#include "net/http_exchange.hpp"

namespace patchbay::system {

/// Gives the next piece of a file that is arriving, valid until the next call. Empty at the end.
using Source = std::function<Task<Result<std::string_view>>()>;

inline Source body_of(net::HttpExchange* exchange) {
  return std::bind_front(&net::HttpExchange::read_body, exchange);
}

}  // namespace patchbay::system
