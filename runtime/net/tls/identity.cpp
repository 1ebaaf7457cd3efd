#include "net/tls/identity.hpp"

#include <optional>
#include <ranges>
#include <utility>

#include "core/log.hpp"
#include "core/text.hpp"
#include "net/tls/authority.hpp"
#include "net/tls/certificate.hpp"
#include "storage/error.hpp"
#include "storage/private_file.hpp"

namespace patchbay::net {
namespace {

namespace fs = std::filesystem;
using std::chrono::floor;
using std::chrono::sys_seconds;

// Each file holds a key with its certificates, so that a power cut cannot part them.
constexpr std::string_view authority_file = "authority.key";
constexpr std::string_view issued_file = "issued.key";
constexpr std::string_view uploaded_file = "uploaded.key";

template <class Work>
std::invoke_result_t<Work> catch_disk_failure(Work work) {
  try {
    return work();
  } catch (const storage::StorageError& error) {
    return fail(Fault::internal, "{}", error.what());
  }
}

/// A damaged file counts as a missing one: the appliance must stay reachable.
std::optional<CertifiedKey> load(const fs::path& file) {
  const std::optional<std::string> pem = storage::read_private_file(file);
  if (!pem) {
    return std::nullopt;
  }
  Result<CertifiedKey> certified = parse_certified_key(*pem, *pem);
  if (!certified) {
    log::warning("{} is damaged, and is not used.", file.string());
    return std::nullopt;
  }
  return std::move(*certified);
}

void save(const fs::path& file, const CertifiedKey& certified) {
  storage::make_private_directory(file.parent_path());
  storage::write_private_file(file, to_pem(certified));
}

CertifiedKey ensure_authority(const fs::path& file, const SubjectNames& names) {
  std::optional<CertifiedKey> saved = load(file);
  if (saved && may_vouch_for(*saved, names)) {
    return std::move(*saved);
  }
  CertifiedKey authority = make_authority(names);
  save(file, authority);
  log::info("Made a new local CA. Its SHA-256 fingerprint is {}.",
            fingerprint(authority.certificate()));
  return authority;
}

CertifiedKey ensure_issued(const fs::path& file, const CertifiedKey& authority,
                           const SubjectNames& names, sys_seconds now) {
  std::optional<CertifiedKey> saved = load(file);
  if (saved && is_current(*saved, authority, names, now)) {
    return std::move(*saved);
  }
  CertifiedKey issued = issue_certificate(authority, names, now);
  try {
    save(file, issued);
  } catch (const storage::StorageError& error) {
    // It is served all the same: on a full disk, the page is where files are deleted.
    log::warning("{}", error.what());
  }
  return issued;
}

Result<std::shared_ptr<SSL_CTX>> make_server_context(const CertifiedKey& served) {
  std::shared_ptr<SSL_CTX> context = openssl::make_context(TLS_server_method());
  bool accepted = SSL_CTX_use_certificate(context.get(), served.certificate()) == 1 &&
                  SSL_CTX_use_PrivateKey(context.get(), served.key.get()) == 1;
  for (const auto& issuer : served.chain | std::views::drop(1)) {
    accepted = accepted && SSL_CTX_add1_chain_cert(context.get(), issuer.get()) == 1;
  }
  if (!accepted) {
    return fail(Fault::invalid,
                "TLS cannot use this certificate: {}. It needs an EC key or an RSA key of at "
                "least 2048 bits, and a SHA-2 signature.",
                openssl::take_error());
  }
  return context;
}

Result<> check_for_upload(const CertifiedKey& uploaded, sys_seconds now) {
  X509* certificate = uploaded.certificate();
  if (valid_until(certificate) < now) {
    return fail(Fault::invalid, "The certificate expired on {:%F}. Upload a current one.",
                valid_until(certificate));
  }
  if (now < valid_from(certificate)) {
    return fail(Fault::invalid,
                "The certificate is not valid before {:%F %R} UTC, and the appliance's clock says "
                "{:%F %R} UTC.",
                valid_from(certificate), now);
  }
  if (subject_names(certificate) == SubjectNames()) {
    return fail(Fault::invalid,
                "The certificate has no subject alternative name, so browsers would refuse it. "
                "Have it issued with the appliance's DNS name or address as one.");
  }
  if (X509_check_purpose(certificate, X509_PURPOSE_SSL_SERVER, 0) != 1) {
    return fail(Fault::invalid, "The certificate is not for TLS servers. Have one issued that is.");
  }
  return make_server_context(uploaded).transform([](const auto& /*context*/) {});
}

Result<std::shared_ptr<const Identity>> describe(const CertifiedKey& served,
                                                 const std::optional<CertifiedKey>& authority) {
  const auto context = make_server_context(served);
  if (!context) {
    return fail(context);
  }
  Identity identity{.context = *context, .source = CertificateSource::uploaded};
  if (authority) {
    identity.source = CertificateSource::local;
    identity.ca_pem = to_pem(authority->certificate());
    identity.ca_fingerprint = fingerprint(authority->certificate());
  }
  const SubjectNames names = subject_names(served.certificate());
  for (const std::string& name : names.dns_names) {
    identity.names.push_back(printable(name));
  }
  identity.names.insert(identity.names.end(), names.addresses.begin(), names.addresses.end());
  const std::chrono::milliseconds expiry = valid_until(served.certificate()).time_since_epoch();
  identity.expires_at_ms = expiry.count();
  return std::make_shared<const Identity>(std::move(identity));
}

}  // namespace

Result<std::shared_ptr<const Identity>> IdentityStore::refresh(
    const std::vector<std::string>& dns_names, const std::vector<std::string>& addresses,
    Time now) {
  return catch_disk_failure([&]() -> Result<std::shared_ptr<const Identity>> {
    std::optional<CertifiedKey> authority;
    std::optional<CertifiedKey> served = load(directory_ / uploaded_file);
    if (!served) {
      const SubjectNames names = certifiable_names(dns_names, addresses);
      authority = ensure_authority(directory_ / authority_file, names);
      served = ensure_issued(directory_ / issued_file, *authority, names,
                             floor<std::chrono::seconds>(now));
    }
    const Sha256 hash = sha256(to_pem(*served));
    if (hash != current_hash_) {
      const auto identity = describe(*served, authority);
      if (!identity) {
        return fail(identity);
      }
      current_ = *identity;
      current_hash_ = hash;
    }
    return current_;
  });
}

Result<> IdentityStore::upload(std::string_view certificate_pem, std::string_view key_pem,
                               Time now) {
  Result<CertifiedKey> uploaded = parse_certified_key(certificate_pem, key_pem);
  if (!uploaded) {
    return fail(uploaded);
  }
  if (Result<> checked = check_for_upload(*uploaded, floor<std::chrono::seconds>(now)); !checked) {
    return checked;
  }
  return catch_disk_failure([&] {
    save(directory_ / uploaded_file, *uploaded);
    return Result<>();
  });
}

Result<> IdentityStore::remove_upload() {
  return catch_disk_failure([&] {
    storage::remove_private_file(directory_ / uploaded_file);
    return Result<>();
  });
}

}  // namespace patchbay::net
