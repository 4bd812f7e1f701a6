# touchstone_use_goldens(PROGRAM [GOLDEN folder] [OUT folder])
#
# Links the GoogleTest program PROGRAM to touchstone::gtest, and gives the matchers their folders,
# so that it works from any folder. GOLDEN is `golden` by default, relative to the current source
# folder. OUT is relative to the current build folder, and by default that of the golden tests.
function(touchstone_use_goldens program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "GOLDEN;OUT" "")
  get_target_property(type ${program} TYPE)
  if(DEFINED arg_UNPARSED_ARGUMENTS OR arg_KEYWORDS_MISSING_VALUES OR NOT type STREQUAL EXECUTABLE)
    message(FATAL_ERROR "touchstone_use_goldens: expected PROGRAM [GOLDEN folder] [OUT folder], "
                        "found: ${ARGV}")
  endif()
  _touchstone_default(arg_GOLDEN golden)
  _touchstone_default(arg_OUT "${CMAKE_BINARY_DIR}/touchstone-out")
  cmake_path(ABSOLUTE_PATH arg_GOLDEN NORMALIZE)
  cmake_path(ABSOLUTE_PATH arg_OUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  set(source "${CMAKE_CURRENT_BINARY_DIR}/${program}_goldens.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [=[
#include <touchstone/gtest.hpp>

[[maybe_unused]] static const auto& folders = touchstone::matcher_folders() = {
    R"folder(@arg_GOLDEN@)folder", R"folder(@arg_OUT@)folder"};
]=])
  target_sources(${program} PRIVATE "${source}")
  set_property(TARGET ${program} APPEND PROPERTY LINK_LIBRARIES touchstone::gtest)
endfunction()
