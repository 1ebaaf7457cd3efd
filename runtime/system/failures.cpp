#include "system/failures.hpp"

#include <filesystem>

#include "core/log.hpp"
#include "storage/refusal.hpp"

namespace patchbay::system {

Task<Result<>> catching(Task<Result<>> task) {
  std::string failure;
  try {
    co_return co_await std::move(task);
  } catch (const storage::Refusal& refusal) {
    const bool is_forbidden = refusal.kind() == storage::Refusal::Kind::forbidden;
    co_return fail(is_forbidden ? Fault::forbidden : Fault::invalid, "{}", refusal.what());
  } catch (const std::filesystem::filesystem_error& error) {
    failure = std::format("Cannot use {}: {}.", error.path1().string(), error.code().message());
  } catch (const std::exception& error) {
    failure = error.what();
  }
  log::error("{}", failure);
  co_return fail(Fault::internal, "{}", failure);
}

Task<> tolerating(Task<> task) {
  try {
    co_await std::move(task);
  } catch (const std::exception& error) {
    log::error("{}", error.what());
  }
}

}  // namespace patchbay::system
