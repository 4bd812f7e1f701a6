# The normal tests replay inputs/. The `fuzz` preset builds the libFuzzer program instead.
add_library(touchstone_fuzz_targets STATIC
  targets/device.cpp targets/program.cpp targets/readers.cpp ../support/files.cpp)
touchstone_configure_target(touchstone_fuzz_targets)
touchstone_use_internals(touchstone_fuzz_targets)
target_include_directories(touchstone_fuzz_targets PUBLIC ..)
target_link_libraries(touchstone_fuzz_targets PUBLIC GTest::gtest fmt::fmt)

if(TOUCHSTONE_FUZZ)
  find_package(ZLIB REQUIRED)
  add_executable(touchstone_fuzz targets/libfuzzer.cpp)
  touchstone_configure_target(touchstone_fuzz)
  target_link_libraries(touchstone_fuzz PRIVATE touchstone_fuzz_targets ZLIB::ZLIB)
  target_link_options(touchstone_fuzz PRIVATE -fsanitize=fuzzer)
else()
  touchstone_add_unit_tests(fuzz touchstone_fuzz_targets)
endif()
