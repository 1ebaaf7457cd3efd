#include "system/machine_settings.hpp"

#include <boost/describe/class.hpp>
#include <boost/json.hpp>

#include "storage/private_file.hpp"

namespace patchbay::system {

BOOST_DESCRIBE_STRUCT(Network, (), (address, gateway, dns))
// The version that a trial falls back to reads this too, so a new member must be optional.
BOOST_DESCRIBE_STRUCT(MachineSettings, (), (host_name, time_server, network, boot_file_hash))

namespace {

namespace json = boost::json;

constexpr std::string_view file_name = "machine.json";

}  // namespace

MachineSettings load_machine_settings(const std::filesystem::path& data_directory) {
  boost::system::error_code error;
  const auto settings = json::try_value_to<MachineSettings>(
      json::parse(storage::read_private_file(data_directory / file_name).value_or(""), error));
  return settings ? *settings : MachineSettings();
}

void save_machine_settings(const std::filesystem::path& data_directory,
                           const MachineSettings& settings) {
  storage::write_private_file(data_directory / file_name,
                              json::serialize(json::value_from(settings)));
}

}  // namespace patchbay::system
