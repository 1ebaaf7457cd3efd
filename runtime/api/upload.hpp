#pragma once

#include "api/request.hpp"
#include "files/files.hpp"

namespace patchbay::api {

/// Writes the whole of a request's body. If the request states its length, a file that would not
/// fit is refused before any of it is read.
Task<Result<>> receive_file(net::HttpExchange* exchange, MemoryBudget* budget,
                            files::FileWriter* writer);

}  // namespace patchbay::api
