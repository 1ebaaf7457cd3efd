#include "net/tls/authority.hpp"

#include <openssl/ec.h>
#include <openssl/err.h>
#include <openssl/rand.h>

#include <algorithm>
#include <boost/algorithm/string/join.hpp>
#include <cstdint>
#include <format>

#include "core/crypto.hpp"

namespace patchbay::net {
namespace {

using openssl::check;
using openssl::Owned;
using std::chrono::days;
using std::chrono::sys_days;
using std::chrono::sys_seconds;

// People install the CA, so it must outlast any date that a board without a clock may believe.
constexpr sys_days authority_start = std::chrono::year(2000) / 1 / 1;
constexpr sys_days authority_end = std::chrono::year(2100) / 1 / 1;

/// Browsers refuse more than 398 days, and count both ends.
constexpr days certificate_lifetime(396);
/// For clients whose clocks are behind.
constexpr days back_dating(2);
constexpr days renewal_margin(30);

void set_time(ASN1_TIME* field, sys_seconds time) {
  check(ASN1_TIME_set(field, time.time_since_epoch().count()) != nullptr);
}

/// A certificate for a new key, still without its issuer and extensions.
CertifiedKey make_draft(const std::string& common_name, sys_seconds start, sys_seconds end) {
  CertifiedKey draft{.key = Owned<EVP_PKEY>(EVP_EC_gen("P-256"))};
  X509* certificate = draft.chain.emplace_back(X509_new()).get();
  check(draft.key && certificate != nullptr);
  check(X509_set_version(certificate, X509_VERSION_3) == 1);
  check(X509_set_pubkey(certificate, draft.key.get()) == 1);

  std::uint64_t serial = 0;
  check(RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof(serial)) == 1);
  check(ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial) == 1);

  const auto* name = reinterpret_cast<const unsigned char*>(common_name.c_str());
  check(X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), NID_commonName,
                                   MBSTRING_UTF8, name, -1, -1, 0) == 1);
  set_time(X509_getm_notBefore(certificate), start);
  set_time(X509_getm_notAfter(certificate), end);
  return draft;
}

/// An extension's value, in the words of x509v3_config(5).
struct Extension {
  int nid;
  std::string value;
};

void sign(X509* certificate, const CertifiedKey& issuer, std::vector<Extension> extensions) {
  extensions.push_back({NID_ext_key_usage, "serverAuth"});
  extensions.push_back({NID_subject_key_identifier, "hash"});
  extensions.push_back({NID_authority_key_identifier, "keyid:always"});
  check(X509_set_issuer_name(certificate, X509_get_subject_name(issuer.certificate())) == 1);
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer.certificate(), certificate, nullptr, nullptr, 0);
  for (const auto& [nid, value] : extensions) {
    const Owned<X509_EXTENSION> extension(
        X509V3_EXT_nconf_nid(nullptr, &context, nid, value.c_str()));
    check(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
  }
  check(X509_sign(certificate, issuer.key.get(), EVP_sha256()) > 0);
}

bool is_within_any(std::string_view name, const std::vector<std::string>& domains) {
  return std::ranges::any_of(
      domains, [name](std::string_view domain) { return is_within_domain(name, domain); });
}

std::string name_constraints(const SubjectNames& names) {
  std::vector<std::string> domains{"local", "localhost"};
  for (const std::string& name : names.dns_names) {
    if (!is_within_any(name, domains)) {
      domains.push_back(name);
    }
  }
  std::string value = "critical";
  for (const std::string& domain : domains) {
    value += ",permitted;DNS:" + domain;
  }
  for (const std::string& network : private_networks()) {
    value += ",permitted;IP:" + network;
  }
  return value;
}

std::string alternative_names(const SubjectNames& names) {
  std::vector<std::string> entries;
  for (const std::string& name : names.dns_names) {
    entries.push_back("DNS:" + name);
  }
  for (const std::string& address : names.addresses) {
    entries.push_back("IP:" + address);
  }
  return boost::join(entries, ",");
}

}  // namespace

CertifiedKey make_authority(const SubjectNames& names) {
  // Trust stores confuse CAs that share a name.
  const std::string name = std::format("Patchbay local CA {}", to_hex(random_bytes(4)));
  CertifiedKey authority = make_draft(name, authority_start, authority_end);
  sign(authority.certificate(), authority,
       {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
        {NID_key_usage, "critical,keyCertSign,cRLSign"},
        {NID_name_constraints, name_constraints(names)}});
  return authority;
}

bool may_vouch_for(const CertifiedKey& authority, const SubjectNames& names) {
  const std::vector<std::string> domains = permitted_domains(authority.certificate());
  return std::ranges::all_of(names.dns_names,
                             [&](std::string_view name) { return is_within_any(name, domains); });
}

CertifiedKey issue_certificate(const CertifiedKey& authority, const SubjectNames& names,
                               sys_seconds now) {
  const sys_seconds start = now - back_dating;
  // The space keeps clients from taking this for a host name that the CA may not vouch for.
  CertifiedKey issued = make_draft("Patchbay appliance", start, start + certificate_lifetime);
  sign(issued.certificate(), authority,
       {{NID_basic_constraints, "critical,CA:FALSE"},
        {NID_key_usage, "critical,digitalSignature"},
        {NID_subject_alt_name, alternative_names(names)}});
  return issued;
}

bool is_current(const CertifiedKey& issued, const CertifiedKey& authority,
                const SubjectNames& names, sys_seconds now) {
  X509* certificate = issued.certificate();
  if (X509_verify(certificate, authority.key.get()) != 1) {
    ERR_clear_error();
    return false;
  }
  const SubjectNames held = subject_names(certificate);
  return held.dns_names == names.dns_names &&
         std::ranges::includes(held.addresses, names.addresses) && valid_from(certificate) <= now &&
         now < valid_until(certificate) - renewal_margin;
}

}  // namespace patchbay::net
