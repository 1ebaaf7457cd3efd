#pragma once

#include "board/slots.hpp"
#include "board/update_reader.hpp"

namespace patchbay::board {

/// One update on its way into the slot that is not running. Dropped at any point, it leaves the
/// running slot to boot. It blocks, and throws `Refusal` and `StorageError`.
class Installation {
 public:
  struct Target {
    std::string board;
    std::vector<PublicKey> trusted;
    ByPart<std::shared_ptr<Device>> parts;
  };

  Installation(Slots& slots, Target target);
  Installation(const Installation&) = delete;
  Installation& operator=(const Installation&) = delete;
  ~Installation() = default;

  /// To be fed the whole update. Nothing is written before its manifest is accepted.
  UpdateReader& reader() { return reader_; }

  /// Reads the slot back.
  void check() const;

  /// After the check: the slot boots next, on trial.
  void activate(bool needs_network);

 private:
  void accept(const Manifest& manifest);
  void write(std::size_t part, std::uint64_t position, std::string_view bytes);

  Slots& slots_;
  Target target_;
  UpdateReader reader_;
};

}  // namespace patchbay::board
