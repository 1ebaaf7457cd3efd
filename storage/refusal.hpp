#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace patchbay::storage {

/// A backup, an update or a key that someone brought is not taken. The message is a sentence for
/// people.
class Refusal : public std::runtime_error {
 public:
  /// It is forbidden if it comes without the right passphrase or signature.
  enum class Kind : std::uint8_t { invalid, forbidden };

  explicit Refusal(const std::string& message, Kind kind = Kind::invalid)
      : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

}  // namespace patchbay::storage
