#include "net/tls/identity.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "net/tls/authority.hpp"
#include "net/tls/handshake.hpp"
#include "storage/temporary_directory.hpp"

namespace patchbay::net {
namespace {

using std::chrono::days;
using Names = std::vector<std::string>;

struct Appliance {
  std::shared_ptr<const Identity> refresh() {
    return store.refresh(dns_names, addresses, now).value();
  }

  testing::TemporaryDirectory directory;
  IdentityStore store{directory.path()};
  Names dns_names{"patchbay.local", "Box.Example.com"};
  Names addresses{"127.0.0.1", "192.168.1.20", "fd00:0::20"};
  IdentityStore::Time now = std::chrono::system_clock::now();
};

TEST_CASE_METHOD(Appliance, "A client that trusts the CA reaches the appliance by all its names") {
  const auto identity = refresh();
  const auto client = client_trusting(identity->ca_pem);
  CHECK(identity->names == Names{"box.example.com", "localhost", "patchbay.local", "127.0.0.1",
                                 "192.168.1.20", "fd00::20"});
  for (const std::string& name : identity->names) {
    CHECK(handshake(client, identity->context, name.c_str()) == "ok");
  }
  CHECK(handshake(client, identity->context, "other.local") == "hostname mismatch");
  CHECK(handshake(make_client_context(), identity->context, "localhost") ==
        "unable to get local issuer certificate");
}

TEST_CASE_METHOD(Appliance, "Keys stay private") {
  CHECK_FALSE(refresh()->ca_pem.contains("PRIVATE"));
  CHECK(directory.holds_only_private_files());
}

TEST_CASE_METHOD(Appliance, "Public addresses and malformed names are left out") {
  dns_names = {"", "a b", "x,DNS:example.com", "*.example.com", "-a.local", "a..b", "10.0.0.1"};
  addresses = {"192.0.2.1",  "172.32.0.1",  "100.128.0.1", "2001:db8::1", "nonsense",
               "172.31.0.1", "100.127.0.1", "169.254.0.1", "::1"};
  const auto identity = refresh();
  CHECK(identity->names == Names{"localhost", "100.127.0.1", "169.254.0.1", "172.31.0.1", "::1"});
  CHECK(handshake(client_trusting(identity->ca_pem), identity->context, "::1") == "ok");
}

TEST_CASE_METHOD(Appliance, "Clients refuse what the CA signs outside its constraints") {
  const auto identity = refresh();
  const std::string pem = directory.read("authority.key");
  const SubjectNames foreign = GENERATE(
      SubjectNames{.dns_names = {"example.com"}}, SubjectNames{.dns_names = {"notlocal"}},
      SubjectNames{.addresses = {"192.0.2.1"}}, SubjectNames{.addresses = {"2001:db8::1"}});
  const std::string outside = to_pem(issue_certificate(parse_certified_key(pem, pem).value(),
                                                       foreign, std::chrono::floor<days>(now)));
  REQUIRE(store.upload(outside, outside));

  const auto served = refresh();
  CHECK(handshake(client_trusting(identity->ca_pem), served->context, served->names[0].c_str()) ==
        "permitted subtree violation");
}

TEST_CASE_METHOD(Appliance, "While nothing changes nothing is written, also after a restart") {
  const auto first = refresh();
  const auto written = std::filesystem::last_write_time(directory.path());
  const auto files = directory.contents();
  now += days(300);
  std::ranges::reverse(addresses);
  CHECK(refresh() == first);

  store = IdentityStore(directory.path());
  CHECK(refresh()->ca_fingerprint == first->ca_fingerprint);
  CHECK(directory.contents() == files);
  CHECK(std::filesystem::last_write_time(directory.path()) == written);
}

TEST_CASE_METHOD(Appliance, "The certificate is reissued under the same CA") {
  const auto first = refresh();
  SECTION("near its expiry") {
    now += days(380);
  }
  SECTION("when the clock is set back") {
    now = {};
  }
  SECTION("for a new address") {
    addresses.emplace_back("10.1.2.3");
  }
  SECTION("for a new .local name") {
    dns_names.emplace_back("office.local");
  }
  SECTION("when a name is dropped") {
    dns_names.pop_back();
  }
  SECTION("when its file is damaged") {
    directory.write("issued.key", "damaged");
  }
  const auto second = refresh();
  CHECK(second != first);
  CHECK(second->ca_pem == first->ca_pem);
  CHECK(refresh() == second);

  const X509* certificate = SSL_CTX_get0_certificate(second->context.get());
  CHECK(valid_from(certificate) < now - days(1));
  CHECK(valid_until(certificate) > now + days(365));
  CHECK(valid_until(certificate) - valid_from(certificate) < days(397));
}

TEST_CASE_METHOD(Appliance, "An address that goes and comes back keeps its certificate") {
  const auto identity = refresh();
  const Names all = std::exchange(addresses, {"127.0.0.1"});
  CHECK(refresh() == identity);
  addresses = all;
  CHECK(refresh() == identity);
}

TEST_CASE_METHOD(Appliance, "A certificate that cannot be saved is served all the same") {
  const auto first = refresh();
  std::filesystem::create_directory(directory.path() / "issued.key.new");
  addresses.emplace_back("10.9.8.7");
  CHECK(handshake(client_trusting(first->ca_pem), refresh()->context, "10.9.8.7") == "ok");
}

TEST_CASE_METHOD(Appliance, "A CA that was made before the clock was set stays good") {
  const auto early = store.refresh(dns_names, addresses, IdentityStore::Time()).value();
  CHECK(handshake(client_trusting(early->ca_pem), refresh()->context, "localhost") == "ok");
}

TEST_CASE_METHOD(Appliance, "A new CA takes over") {
  const auto first = refresh();
  SECTION("for a new DNS name") {
    dns_names.emplace_back("tools.example.org");
  }
  SECTION("when its file is damaged") {
    directory.write("authority.key", "");
  }
  const auto second = refresh();
  CHECK(second->ca_fingerprint != first->ca_fingerprint);
  CHECK(handshake(client_trusting(second->ca_pem), second->context, dns_names.back().c_str()) ==
        "ok");
}

TEST_CASE_METHOD(Appliance, "A directory that cannot be used is reported") {
  directory.write("file", "");
  const auto failed = IdentityStore(directory.path() / "file/tls").refresh({}, {});
  REQUIRE_FALSE(failed);
  CHECK(failed.error().message.contains("Not a directory"));
}

}  // namespace
}  // namespace patchbay::net
