# One libFuzzer program for each source file: NAME.cpp gives fuzz_NAME. Other builds with tests only
# compile them, so that they are linted and cannot fall behind the code.
add_custom_target(fuzzers)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  if(PATCHBAY_FUZZ)
    add_executable(fuzz_${name} "${source}")
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT "${source}")
  endif()
  target_link_libraries(fuzz_${name} PRIVATE patchbay_chat patchbay_system)
  target_precompile_headers(fuzz_${name} REUSE_FROM precompiled)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
