#pragma once

#include "core/error.hpp"
#include "core/task.hpp"

namespace patchbay::system {

/// Runs `task`, and gives what it throws as its failure. All but a `Refusal` is logged.
Task<Result<>> catching(Task<Result<>> task);

/// Runs `task`, and only logs what it throws.
Task<> tolerating(Task<> task);

}  // namespace patchbay::system
