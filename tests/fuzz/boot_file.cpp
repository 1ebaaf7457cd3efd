#include "../unit/system/boot_file_properties.hpp"
#include "target.hpp"

void patchbay::testing::fuzz(std::string_view input) {
  check_boot_file(input);
}
