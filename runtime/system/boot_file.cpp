#include "system/boot_file.hpp"

#include <boost/algorithm/string.hpp>
#include <map>
#include <ranges>

#include "accounts/credentials.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "files/text_page.hpp"

namespace patchbay::system {
namespace {

namespace strings = boost::algorithm;

constexpr std::array keys{"setup_code", "address", "netmask", "gateway", "dns", "reset_password"};

struct Setting {
  std::string value;
  int line = 0;
};

using Settings = std::map<std::string, Setting>;

std::unexpected<Error> bad_line(int line, std::string_view reason) {
  return fail(Fault::invalid, "In line {}: {}", line, reason);
}

std::string trimmed(std::string_view text) {
  return strings::trim_copy_if(std::string(text), strings::is_any_of(" \t\"'"));
}

std::string_view without_comment(std::string_view line) {
  return line.starts_with('#') ? "" : line.substr(0, std::min(line.find(" #"), line.find("\t#")));
}

Result<Settings> read_settings(std::string_view text) {
  Settings settings;
  int number = 0;
  for (const auto whole_line : text | std::views::split('\n')) {
    ++number;
    const std::string line = trimmed(without_comment(std::string_view(whole_line)));
    if (line.empty()) {
      continue;
    }
    const std::size_t separator = line.find_first_of("=:");
    std::string key = strings::to_lower_copy(trimmed(line.substr(0, separator)));
    std::ranges::replace_if(key, strings::is_any_of(" -"), '_');
    if (separator == std::string::npos || !std::ranges::contains(keys, key)) {
      return bad_line(number,
                      "Write NAME = VALUE, where NAME is setup_code, address, netmask, "
                      "gateway, dns or reset_password. Start a comment with #.");
    }
    const Setting given{trimmed(line.substr(separator + 1)), number};
    Setting& setting = settings[key];
    if (setting.value.empty()) {
      setting = given;
    } else if (!given.value.empty() && given.value != setting.value) {
      return bad_line(number, std::format("{} has another value in line {}.", key, setting.line));
    }
  }
  return settings;
}

Result<std::optional<Network>> read_network(Settings& settings) {
  const auto& [address, line] = settings["address"];
  const std::string& netmask = settings["netmask"].value;
  Network network{.gateway = settings["gateway"].value};
  if (!equals_ignoring_case(address, "dhcp")) {
    network.address = address;
  }
  if (!netmask.empty() && (network.address.empty() || address.contains('/'))) {
    return bad_line(settings["netmask"].line, "A netmask needs an address without a prefix.");
  }
  network.address += netmask.empty() ? "" : "/" + netmask;
  strings::split(network.dns, settings["dns"].value, strings::is_any_of(" \t,;"));
  std::erase(network.dns, "");
  auto checked = normalize(std::move(network));
  if (!checked) {
    const int last = std::max({line, settings["gateway"].line, settings["dns"].line});
    return fail(Fault::invalid, "In or before line {}: {}", last, checked.error().message);
  }
  return address.empty() ? std::nullopt : std::optional(std::move(*checked));
}

Result<bool> read_switch(const Setting& setting) {
  const std::string word = strings::to_lower_copy(setting.value);
  if (std::ranges::contains(std::array{"yes", "y", "true", "on", "1"}, word)) {
    return true;
  }
  if (std::ranges::contains(std::array{"no", "n", "false", "off", "0", ""}, word)) {
    return false;
  }
  return bad_line(setting.line, "Write yes or no. The new password is chosen on the page.");
}

}  // namespace

Result<BootFile> parse_boot_file(std::string_view bytes) {
  if (bytes.size() > limits::boot_file_bytes) {
    return fail(Fault::too_large, "It is larger than {}.", describe_bytes(limits::boot_file_bytes));
  }
  // All settings are ASCII, so comments may be in any code page.
  const std::string unicode = files::is_utf16(bytes) ? std::string(bytes) : valid_utf8(bytes);
  const auto page = files::decode_page(unicode, {unicode});
  auto settings =
      page ? read_settings(page->text) : fail(Fault::invalid, "Save it as plain text in UTF-8.");
  if (!settings) {
    return fail(settings);
  }
  const auto& [code, line] = (*settings)["setup_code"];
  if (!code.empty() &&
      accounts::normalize_code(code).size() < limits::least_setup_code_characters) {
    return bad_line(line, std::format("The setup code needs at least {} digits and letters (A-Z).",
                                      limits::least_setup_code_characters));
  }
  const auto resets = read_switch((*settings)["reset_password"]);
  const auto network = resets ? read_network(*settings) : fail(resets);
  if (!network) {
    return fail(network);
  }
  return BootFile{printable(code), *network, *resets};
}

}  // namespace patchbay::system
