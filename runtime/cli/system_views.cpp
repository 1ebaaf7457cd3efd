#include "cli/system_views.hpp"

#include <format>

#include "cli/table.hpp"
#include "core/text.hpp"

namespace patchbay::cli::views {

namespace json = boost::json;

std::string restored_backup(const json::value& summary) {
  return std::format("Restored the backup of {}.\n", utc_time(summary.at("createdAt")));
}

std::string new_signing_key(const json::value& key) {
  return std::format(
      "Wrote the signing key {} and its public key {}.\n"
      "Back the first up, and keep it secret: boards that trust it take no update without it.\n",
      printable(field(key, "/privateKey")), printable(field(key, "/publicKey")));
}

std::string verified_update(const json::value& update) {
  return std::format("The update is whole and signed: version {} for {}, security counter {}.\n",
                     field(update, "/version"), field(update, "/board"),
                     field(update, "/securityCounter"));
}

std::string installed_update(bool reboots, const json::value& firmware) {
  return std::format("Installed version {}. {}\n", field(firmware, "/install/version"),
                     reboots ? "The board is rebooting." : "It starts at the next reboot.");
}

std::string firmware_status(const json::value& firmware) {
  Table rows{{"Board", field(firmware, "/board")},
             {"Version", field(firmware, "/version")},
             {"Security counter", field(firmware, "/securityCounter")},
             {"Trusted keys", field(firmware, "/trustedKeys")}};
  for (const json::value& slot : firmware.at("slots").as_array()) {
    rows.push_back(
        {"Slot " + field(slot, "/name"), field(slot, "/state") + ' ' + field(slot, "/version")});
  }
  if (const json::value& last = firmware.at("lastUpdate"); !last.is_null()) {
    rows.push_back({"Last update", std::format("{} {}. {}", field(last, "/version"),
                                               field(last, "/outcome"), field(last, "/reason"))});
  }
  return format_table(std::move(rows));
}

}  // namespace patchbay::cli::views
