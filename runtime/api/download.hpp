#pragma once

#include <cstdint>
#include <string_view>

#include "api/request.hpp"
#include "files/files.hpp"

namespace patchbay::api {

/// Says whether a browser shows the response or saves it, and under what name.
void offer_as(net::HttpExchange& exchange, std::string_view disposition, std::string_view name);

/// A browser is told the type of a file only if nothing in it can run. A program is always told.
enum class Reader : std::uint8_t { browser, program };

/// Answers with a file, or with the range of it that the request asks for, a chunk at a time.
Handled send_file(net::HttpExchange* exchange, files::Files* files, storage::FileRecord file,
                  Reader reader);

}  // namespace patchbay::api
