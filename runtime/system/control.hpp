#pragma once

#include <string>
#include <vector>

#include "core/error.hpp"
#include "core/worker.hpp"

namespace patchbay::system {

/// Runs the image's control program, which does all that only the image knows how to do. One run
/// at a time, in order, for at most `limits::control_time`. docs/images.md lists the commands.
class Control {
 public:
  explicit Control(std::string program) : program_(std::move(program)) {}

  /// Gives the first line of its output, or fails with that of its errors.
  Task<Result<std::string>> ask(std::vector<std::string> words);
  Task<Result<>> run(std::vector<std::string> words);

  /// For when nobody waits for the outcome: a failure is logged.
  Task<> tell(std::vector<std::string> words);

 private:
  std::string program_;
  Worker worker_;
};

}  // namespace patchbay::system
