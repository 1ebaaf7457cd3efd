#include "../unit/board/update_properties.hpp"
#include "target.hpp"

void patchbay::testing::fuzz(std::string_view input) {
  check_manifest(input);
  check_update(input);
}
