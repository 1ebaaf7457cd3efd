#pragma once

#include "core/error.hpp"
#include "core/task.hpp"

namespace patchbay::system {

/// Runs `task`, and gives as its failure what storage or the board throws.
Task<Result<>> catching(Task<Result<>> task);

}  // namespace patchbay::system
