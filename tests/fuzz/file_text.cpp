#include "../unit/chat/server_text_properties.hpp"
#include "../unit/files/text_properties.hpp"
#include "target.hpp"

void patchbay::testing::fuzz(std::string_view input) {
  check_text(input);
  check_name(input);
  check_mask(input);
  check_signs(input);
}
