#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "board/keys.hpp"
#include "board/manifest.hpp"

namespace patchbay::board {

/// Checks and unpacks an update that arrives in pieces, holding one chunk at a time. It parses and
/// passes on only bytes that it has found signed, in its own copy. Throws `Refusal`.
class UpdateReader {
 public:
  struct Sink {
    std::function<void(const Manifest&)> accept = [](const Manifest&) {};
    std::function<void(std::size_t part, std::uint64_t position, std::string_view bytes)> write =
        [](auto...) {};
  };

  UpdateReader(std::vector<PublicKey> trusted, Sink sink)
      : trusted_(std::move(trusted)), sink_(std::move(sink)) {}

  void feed(std::string_view input);

  /// Refuses an update that has not come whole.
  void finish() const;

  /// These two are known once the manifest has been accepted.
  [[nodiscard]] const std::optional<Manifest>& manifest() const { return manifest_; }
  [[nodiscard]] std::uint64_t total_bytes() const { return total_bytes_; }

 private:
  void read_head(std::string_view& input);
  void check_signers(std::string_view signed_bytes, std::string_view signatures) const;
  void read_chunk(std::string_view& input);

  std::vector<PublicKey> trusted_;
  Sink sink_;
  std::string buffer_;
  std::optional<Manifest> manifest_;
  std::uint64_t total_bytes_ = 0;
  std::size_t part_ = 0;
  std::size_t chunk_ = 0;
  Hasher whole_part_;
};

}  // namespace patchbay::board
