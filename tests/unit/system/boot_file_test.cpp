#include <boost/algorithm/string/replace.hpp>
#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "system/boot_file_properties.hpp"

namespace patchbay::system {
namespace {

using Catch::Matchers::ContainsSubstring;

const std::string clean =
    "setup_code = blue-kettle-7\naddress = 192.168.1.50/24\ngateway = 192.168.1.1\n"
    "dns = 192.168.1.2, 9.9.9.9\nreset_password = yes\n";

std::string as_utf16(std::string_view ascii) {
  std::string bytes = "\xFF\xFE";
  for (const char character : ascii) {
    bytes += {character, '\0'};
  }
  return bytes;
}

std::string problem_of(std::string_view text) {
  const auto file = parse_boot_file(text);
  return file ? "none" : file.error().message;
}

TEST_CASE("The boot file reads the same however it was saved or typed") {
  const BootFile expected{
      "blue-kettle-7", Network{"192.168.1.50/24", "192.168.1.1", {"192.168.1.2", "9.9.9.9"}}, true};
  const std::string windows = boost::replace_all_copy(clean, "\n", "\r\n");
  const std::string untidy =
      "# \xcf\xf0\xe8\xe2\xe5\xf2\n\n  # indented\nSetup Code: \"blue-kettle-7\"\t\nADDRESS=\n"
      "Address=192.168.1.50 # the printer's old one\nNetmask = 255.255.255.0\n"
      "gateway\t=\t192.168.1.1\nDNS = 192.168.1.2;9.9.9.9\nreset-password = True";
  for (const std::string& text :
       {clean, windows, "\xEF\xBB\xBF" + windows, as_utf16(windows), untidy,
        boost::replace_all_copy(clean, "\n", "\r"), clean + clean}) {
    INFO(problem_of(text));
    CHECK(parse_boot_file(text) == expected);
  }
}

TEST_CASE("An address that is left out changes nothing, and dhcp does") {
  CHECK(parse_boot_file("") == BootFile());
  CHECK(parse_boot_file("address =\nsetup_code =\n") == BootFile());
  CHECK(parse_boot_file("address = DHCP") == BootFile{.network = Network()});
}

TEST_CASE("A fault in the boot file names its line, and never the setup code") {
  for (const auto& [text, cause] : std::initializer_list<std::pair<const char*, const char*>>{
           {"\nsetup_cod = secret-word-9", "line 2: Write NAME = VALUE"},
           {"secret-word-9", "line 1: Write NAME = VALUE"},
           {"setup_code = secret", "at least 8"},
           {"reset_password = secret-word-9", "yes or no"},
           {"setup_code = secret-word-9\nsetup_code = secret-word-8", "another value in line 1"},
           {"address = 192.168.1.500", "not a machine's IPv4 address"},
           {"address = 192.168.1.050", "not a machine's IPv4 address"},
           {"address = 192.168.1.255/24", "first or the last"},
           {"address = 192.168.1.5\nnetmask = 255.0.255.0", "neither a prefix"},
           {"address = 192.168.1.5/24\nnetmask = 255.255.0.0", "without a prefix"},
           {"address = 192.168.1.5\ngateway = 192.168.2.1", "in the network 192.168.1.0/24"},
           {"gateway = 192.168.1.1", "needs a static address"}}) {
    CHECK_THAT(problem_of(text), ContainsSubstring(cause) && !ContainsSubstring("secret"));
  }
}

TEST_CASE("Mutated boot files keep their properties") {
  testing::Dice dice;
  for (int round = 0; round < 2000; ++round) {
    CHECK_NOTHROW(testing::check_boot_file(dice.damage(dice.damage(clean))));
  }
}

}  // namespace
}  // namespace patchbay::system
