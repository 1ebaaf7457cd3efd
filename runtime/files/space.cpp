#include "files/space.hpp"

#include "core/limits.hpp"
#include "core/text.hpp"

namespace patchbay::files {

Space::Claim::~Claim() {
  Usage& usage = space_.usages_[user_id_];
  usage.claimed_bytes -= bytes_;
  if (usage.stored_bytes) {
    *usage.stored_bytes += bytes_;
  }
}

Task<Result<>> Space::Claim::cover(std::int64_t bytes) {
  const std::int64_t more = std::max<std::int64_t>(bytes - bytes_, 0);
  Usage& usage = space_.usages_[user_id_];
  if (const auto quota_mib = space_.settings_.file_quota_mib; quota_mib && more > 0) {
    const std::int64_t quota = std::int64_t{*quota_mib} * std::int64_t{limits::mib};
    const auto fits = [&] { return *usage.stored_bytes + usage.claimed_bytes + more <= quota; };
    if (!usage.stored_bytes || !fits()) {
      usage.stored_bytes =
          co_await space_.worker_.run([this] { return space_.store_.bytes_of_user(user_id_); });
    }
    if (!fits()) {
      co_return fail(Fault::no_space,
                     "The file does not fit in the quota of {}, of which {} are in use. Delete "
                     "files or chats, or have the quota raised.",
                     describe_bytes(quota), describe_bytes(*usage.stored_bytes));
    }
  }
  usage.claimed_bytes += more;
  bytes_ += more;
  co_return Result<>();
}

Result<> Space::check_disk(std::int64_t bytes) const {
  return files::check_disk(directory_, "the file", bytes, limits::disk_reserve_bytes);
}

Result<> check_disk(const std::filesystem::path& directory, std::string_view purpose,
                    std::int64_t bytes, std::int64_t reserve_bytes) {
  std::error_code unknown;  // All is then said to be free, and it is the write that fails.
  const std::uintmax_t available = std::filesystem::space(directory, unknown).available;
  if (std::cmp_less(available, bytes) || std::cmp_less(available - bytes, reserve_bytes)) {
    return fail(Fault::no_space,
                "The disk is too full for {}: {} are free, and {} are kept in reserve. "
                "Delete files or chats.",
                purpose, describe_bytes(available), describe_bytes(reserve_bytes));
  }
  return {};
}

}  // namespace patchbay::files
