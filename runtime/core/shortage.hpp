#pragma once

#include "core/error.hpp"

namespace patchbay {

/// For work that is refused because its lease could not be covered.
inline std::unexpected<Error> budget_is_spent() {
  return fail(Fault::overloaded, "The memory budget is spent. Try again.");
}

}  // namespace patchbay
