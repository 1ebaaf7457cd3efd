#pragma once

#include <string>
#include <string_view>

#include "core/error.hpp"

/// The form of names, passwords and generated secrets. Any thread may call these.
namespace patchbay::accounts {

/// For a user or a token, which `subject` names in the message.
Result<> check_name(std::string_view subject, std::string_view name);
Result<> check_password(std::string_view password, std::string_view subject = "password");

/// 256 random bits in hexadecimal, for a cookie or a token.
std::string make_secret();

/// What is stored in place of such a secret, which is too random to need a slow hash.
std::string hash_secret(std::string_view secret);

/// Random groups of four characters for a person to type, as "ABCD-EFGH": 20 bits a group.
std::string make_code(int groups);

/// What counts of a code: its letters, in upper case, and its digits.
std::string normalize_code(std::string_view code);

/// Ignores case, spaces and dashes.
bool codes_match(std::string_view typed, std::string_view code);

}  // namespace patchbay::accounts
