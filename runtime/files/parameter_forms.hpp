#pragma once

#include <string_view>

#include "storage/server_record.hpp"

namespace patchbay::files {

/// What each string parameter of a tool takes a file as, going by its input schema. Where that is
/// not plain, the form is `name`: a wrong guess could send a file where it was not meant to go.
storage::FileForms parameter_forms(std::string_view schema);

}  // namespace patchbay::files
