# Golden-image tests under ctest.

# touchstone_add_golden_tests([SCENES dir] [GOLDEN dir] [OUT dir] [DEVICES software|vulkan...]
#                             [REQUIRE_DEVICES] [PREFIX text] [ENVIRONMENT name=value...])
#
# Adds the test golden.DEVICE.NAME for each frame and scene file under SCENES and each device. The
# scenes are listed whenever ctest runs, so a new one needs no build. docs/golden-tests.md has more.
function(touchstone_add_golden_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg
    REQUIRE_DEVICES "SCENES;GOLDEN;OUT;PREFIX" "DEVICES;ENVIRONMENT")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "touchstone_add_golden_tests: unknown or incomplete arguments: "
                        "${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  _touchstone_default(arg_SCENES scenes)
  _touchstone_default(arg_GOLDEN golden)
  _touchstone_default(arg_DEVICES software)
  cmake_path(ABSOLUTE_PATH arg_SCENES NORMALIZE)
  cmake_path(ABSOLUTE_PATH arg_GOLDEN NORMALIZE)
  foreach(device IN LISTS arg_DEVICES)
    if(NOT device MATCHES "^(software|vulkan)$")
      message(FATAL_ERROR
        "touchstone_add_golden_tests: DEVICES: expected software or vulkan, found ${device}")
    endif()
  endforeach()

  # Each folder of scenes after the first has its own results and prefix, so names cannot collide.
  get_property(first GLOBAL PROPERTY TOUCHSTONE_FIRST_SCENES)
  if(NOT first OR first STREQUAL arg_SCENES)
    set_property(GLOBAL PROPERTY TOUCHSTONE_FIRST_SCENES "${arg_SCENES}")
  else()
    cmake_path(RELATIVE_PATH arg_SCENES BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_VARIABLE suite)
    string(REPLACE ".." "up" suite "${suite}")
    _touchstone_default(arg_OUT "${CMAKE_BINARY_DIR}/touchstone-out/${suite}")
    _touchstone_default(arg_PREFIX "golden.${suite}.")
  endif()
  _touchstone_default(arg_OUT "${CMAKE_BINARY_DIR}/touchstone-out")
  _touchstone_default(arg_PREFIX golden.)
  cmake_path(ABSOLUTE_PATH arg_OUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  set(arg_PROGRAM "$<TARGET_FILE:touchstone::cli>")
  set(arg_EMULATOR "${CMAKE_CROSSCOMPILING_EMULATOR}")
  set(script "")
  foreach(name PROGRAM EMULATOR SCENES GOLDEN OUT PREFIX DEVICES REQUIRE_DEVICES ENVIRONMENT)
    string(APPEND script "set(TOUCHSTONE_${name} [====[${arg_${name}}]====])\n")
  endforeach()
  string(APPEND script
    "include([====[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/golden_discovery.cmake]====])\n")

  string(MD5 key "${script}")
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/touchstone_golden_${key}")
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    file(GENERATE OUTPUT "${stem}-$<CONFIG>.cmake" CONTENT "${script}")
    file(WRITE "${stem}.cmake"
      "include(\"\${CMAKE_CURRENT_LIST_DIR}/touchstone_golden_${key}-\${CTEST_CONFIGURATION_TYPE}.cmake\")\n")
  else()
    file(GENERATE OUTPUT "${stem}.cmake" CONTENT "${script}")
  endif()
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${stem}.cmake")
endfunction()

function(_touchstone_default variable value)
  if(NOT DEFINED ${variable})
    set(${variable} "${value}" PARENT_SCOPE)
  endif()
endfunction()
