#pragma once

#include <chrono>

#include "net/tls/certificate.hpp"
#include "net/tls/names.hpp"

/// The local CA: what it may vouch for, and what it issues.
namespace patchbay::net {

/// A CA that is limited to `.local`, localhost, private addresses and the DNS names in `names`.
CertifiedKey make_authority(const SubjectNames& names);

bool may_vouch_for(const CertifiedKey& authority, const SubjectNames& names);

/// A server certificate with a new key.
CertifiedKey issue_certificate(const CertifiedKey& authority, const SubjectNames& names,
                               std::chrono::sys_seconds now);

/// Whether `authority` issued it for `names`, and it is valid and not near its end. It may hold
/// more addresses: a board starts before its lease, and a browser's exception is for one
/// certificate.
bool is_current(const CertifiedKey& issued, const CertifiedKey& authority,
                const SubjectNames& names, std::chrono::sys_seconds now);

}  // namespace patchbay::net
