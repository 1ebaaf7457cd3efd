#include "storage/backup_format.hpp"

#include <numeric>

#include "storage/bytes.hpp"

namespace patchbay::storage {
namespace {

/// More than for a sign-in, since whoever finds a backup can guess at leisure.
constexpr std::uint32_t passes = 32;

}  // namespace

std::int64_t BackupSummary::bytes() const {
  return std::transform_reduce(files.begin(), files.end(), std::int64_t{0}, std::plus(),
                               std::mem_fn(&BackupFile::bytes));
}

BackupKey::BackupKey(std::string passphrase, std::string salt)
    : salt(std::move(salt)), key(stretch(std::move(passphrase), this->salt, passes)) {}

std::string record_nonce(std::uint32_t number) {
  std::string nonce = encode_u32(number);
  nonce.resize(nonce_bytes);
  return nonce;
}

bool is_backed_up(const std::filesystem::path& name) {
  const std::string_view text = name.native();
  return text == database_name || text == vault_key_name ||
         (name.parent_path() == tls_folder_name && name.extension() == ".key" &&
          !text.contains('\0'));
}

}  // namespace patchbay::storage
