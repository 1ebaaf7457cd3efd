#pragma once

#include "accounts/accounts.hpp"
#include "net/listen.hpp"

namespace patchbay::cli {

/// Prints on standard output where to open the page, and the setup code while that counts.
void announce(const net::TcpEndpoint& endpoint, const accounts::Accounts& accounts);

}  // namespace patchbay::cli
