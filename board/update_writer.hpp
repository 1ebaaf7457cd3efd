#pragma once

#include <functional>
#include <span>

#include "board/device.hpp"
#include "board/keys.hpp"
#include "board/manifest.hpp"

namespace patchbay::board {

/// Hands a signed update to `output`, piece by piece. Throws `Refusal` for what none could install.
void write_update(const std::string& board, const Release& release,
                  const ByPart<std::shared_ptr<Device>>& parts, std::span<const SigningKey> keys,
                  const std::function<void(std::string_view)>& output);

}  // namespace patchbay::board
