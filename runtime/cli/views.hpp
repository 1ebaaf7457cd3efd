#pragma once

#include <boost/json.hpp>
#include <functional>
#include <string>
#include <string_view>

/// The API's answers as lines for a person. All text in them is made printable.
namespace patchbay::cli::views {

/// The value at a JSON pointer as words, not yet printable. Gives "" where there is no such field.
std::string field(const boost::json::value& value, std::string_view pointer);

std::string utc_time(const boost::json::value& time_ms);

/// The answer itself, for --json.
std::string json_line(const boost::json::value& answer);

/// A view that says what was done, whatever the answer holds.
std::function<std::string(const boost::json::value&)> confirmation(std::string_view done,
                                                                   std::string_view name);

/// One line: the name and the state, with its reason.
std::string server_status(const boost::json::value& server);
std::string server_details(const boost::json::value& server);
std::string server_list(const boost::json::value& answer);
std::string discovery(const boost::json::value& answer);
std::string server_log(const boost::json::value& answer);

std::string provider_details(const boost::json::value& provider);
std::string provider_list(const boost::json::value& answer);
std::string provider_test(const boost::json::value& answer);
std::string model_list(const boost::json::value& answer);

std::string token_list(const boost::json::value& answer);

/// The secret alone, for scripts to capture.
std::string new_token(const boost::json::value& answer);
std::string new_password(const boost::json::value& answer);

}  // namespace patchbay::cli::views
