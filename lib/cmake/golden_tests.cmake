# Golden-image tests under ctest.

# touchstone_add_golden_tests([SCENES dir] [GOLDEN dir] [OUT dir] [DEVICES device...]
#                             [OPTIONAL_DEVICES device...] [REQUIRE_DEVICES] [MODELS]
#                             [VIEWS yaw,pitch...] [OPTIONS word...] [PREFIX text]
#                             [ENVIRONMENT name=value...])
#
# Adds the test golden.DEVICE.NAME for each scene or model under SCENES and each device. They are
# listed whenever ctest runs, so a new one needs no build. docs/guides/golden-tests.md has more.
function(touchstone_add_golden_tests)
  cmake_parse_arguments(PARSE_ARGV 0 arg "REQUIRE_DEVICES;MODELS" "SCENES;GOLDEN;OUT;PREFIX"
    "DEVICES;OPTIONAL_DEVICES;VIEWS;OPTIONS;ENVIRONMENT")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "touchstone_add_golden_tests: unknown or incomplete arguments: "
                        "${arg_UNPARSED_ARGUMENTS} ${arg_KEYWORDS_MISSING_VALUES}")
  endif()
  _touchstone_default(arg_SCENES scenes)
  _touchstone_default(arg_GOLDEN golden)
  _touchstone_default(arg_DEVICES software)
  list(APPEND arg_DEVICES ${arg_OPTIONAL_DEVICES})
  list(REMOVE_DUPLICATES arg_DEVICES)
  cmake_path(ABSOLUTE_PATH arg_SCENES NORMALIZE)
  cmake_path(ABSOLUTE_PATH arg_GOLDEN NORMALIZE)
  foreach(device IN LISTS arg_DEVICES)
    if(NOT device MATCHES "^(software|vulkan|opengl)$")
      message(FATAL_ERROR
        "touchstone_add_golden_tests: DEVICES: expected software, vulkan or opengl, found ${device}")
    endif()
  endforeach()

  list(TRANSFORM arg_VIEWS PREPEND --view=)
  list(APPEND arg_OPTIONS ${arg_VIEWS})
  if(arg_MODELS)
    list(APPEND arg_OPTIONS --models)
  endif()

  cmake_path(RELATIVE_PATH arg_SCENES BASE_DIRECTORY "${CMAKE_SOURCE_DIR}" OUTPUT_VARIABLE arg_SUITE)
  string(REPLACE ".." "up" arg_SUITE "${arg_SUITE}")
  # Each folder of scenes after the first has its own results and prefix, so names cannot collide.
  get_property(first GLOBAL PROPERTY TOUCHSTONE_FIRST_SCENES)
  if(NOT first OR first STREQUAL arg_SCENES)
    set_property(GLOBAL PROPERTY TOUCHSTONE_FIRST_SCENES "${arg_SCENES}")
  else()
    _touchstone_default(arg_OUT "${CMAKE_BINARY_DIR}/touchstone-out/${arg_SUITE}")
    _touchstone_default(arg_PREFIX "golden.${arg_SUITE}.")
  endif()
  _touchstone_default(arg_OUT "${CMAKE_BINARY_DIR}/touchstone-out")
  _touchstone_default(arg_PREFIX golden.)
  cmake_path(ABSOLUTE_PATH arg_OUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)

  _touchstone_build_with_all(touchstone::cli touchstone::gl)
  _touchstone_add_discovery()
endfunction()

# Has ctest run golden_discovery.cmake, with the caller's arg_ variables.
function(_touchstone_add_discovery)
  set(arg_EMULATOR "${CMAKE_CROSSCOMPILING_EMULATOR}")
  set(arg_CMAKE "${CMAKE_COMMAND}")
  get_directory_property(arg_LABELS LABELS)
  list(APPEND arg_LABELS ${CMAKE_DIRECTORY_LABELS} golden)
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  if(multi_config)
    set(arg_CONFIGURATIONS "${CMAKE_CONFIGURATION_TYPES}")
  else()
    set(arg_CONFIGURATIONS only)
  endif()
  set(script "")
  foreach(name EMULATOR CMAKE SCENES GOLDEN OUT SUITE PREFIX DEVICES OPTIONAL_DEVICES
               REQUIRE_DEVICES OPTIONS ENVIRONMENT LABELS CONFIGURATIONS)
    string(APPEND script "set(TOUCHSTONE_${name} [====[${arg_${name}}]====])\n")
  endforeach()

  string(MD5 key "${script}")
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/touchstone_golden_${key}")
  string(APPEND script "set(TOUCHSTONE_FOLDER [====[${folder}]====])\n")
  set(discovery "include([====[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/golden_discovery.cmake]====])\n")
  file(GENERATE OUTPUT "${folder}/program-$<IF:$<BOOL:${multi_config}>,$<CONFIG>,only>.txt"
       CONTENT "$<TARGET_FILE:touchstone::cli>")
  # ctest gives labels to a whole folder's tests at once, so each device has a folder.
  set(folders "")
  foreach(device IN LISTS arg_DEVICES)
    file(GENERATE OUTPUT "${folder}/${device}/CTestTestfile.cmake"
         CONTENT "${script}set(TOUCHSTONE_DEVICE ${device})\n${discovery}")
    string(APPEND folders "subdirs([====[${folder}/${device}]====])\n")
  endforeach()
  file(GENERATE OUTPUT "${folder}/devices.cmake" CONTENT "${folders}")
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${folder}/devices.cmake")
endfunction()

# Tests need these targets, even if Touchstone's folder was added with EXCLUDE_FROM_ALL.
function(_touchstone_build_with_all)
  foreach(name IN LISTS ARGN)
    if(TARGET ${name})
      get_target_property(own ${name} ALIASED_TARGET)
      if(own)
        set_property(TARGET ${own} PROPERTY EXCLUDE_FROM_ALL FALSE)
      endif()
    endif()
  endforeach()
endfunction()

function(_touchstone_default variable value)
  if(NOT DEFINED ${variable})
    set(${variable} "${value}" PARENT_SCOPE)
  endif()
endfunction()
