# Generates the C structs of the update's manifest into the `patchbay_wire` library.

find_program(NANOPB_GENERATOR NAMES nanopb_generator nanopb_generator.py REQUIRED)
set(wire_dir "${PROJECT_BINARY_DIR}/wire")
file(MAKE_DIRECTORY "${wire_dir}")

add_custom_command(
  OUTPUT "${wire_dir}/manifest.pb.cpp" "${wire_dir}/manifest.pb.h"
  COMMAND "${NANOPB_GENERATOR}" --quiet --source-extension=.cpp "--output-dir=${wire_dir}"
          manifest.proto
  DEPENDS board/manifest.proto board/manifest.options
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/board"
  COMMENT "Generating the manifest's structs"
  VERBATIM)

add_library(patchbay_wire STATIC "${wire_dir}/manifest.pb.cpp")
target_include_directories(patchbay_wire SYSTEM PUBLIC "${wire_dir}")
target_link_libraries(patchbay_wire PUBLIC nanopb::protobuf-nanopb-static)
