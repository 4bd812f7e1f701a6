# OpenGL programs under ctest, on Touchstone's driver. docs/guides/opengl.md has more.

# touchstone_add_opengl_test(NAME name [FRAME n] [GOLDEN dir] [OUT dir] [OPTIONS word...]
#                            [ENVIRONMENT name=value...] COMMAND program [argument...])
#
# Adds the test golden.opengl.NAME, which compares the program's picture with GOLDEN/NAME.png. The
# program may be a target's name.
function(touchstone_add_opengl_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;FRAME;GOLDEN;OUT" "OPTIONS;ENVIRONMENT;COMMAND")
  if(DEFINED arg_UNPARSED_ARGUMENTS OR NOT DEFINED arg_NAME OR NOT DEFINED arg_COMMAND)
    message(FATAL_ERROR "touchstone_add_opengl_test: expected NAME and COMMAND, and no unknown "
                        "arguments; found ${ARGV}")
  endif()
  _touchstone_default(arg_GOLDEN golden)
  _touchstone_default(arg_OUT "${CMAKE_BINARY_DIR}/touchstone-out")
  cmake_path(ABSOLUTE_PATH arg_GOLDEN NORMALIZE)
  cmake_path(ABSOLUTE_PATH arg_OUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  if(DEFINED arg_FRAME)
    list(APPEND arg_OPTIONS --frame ${arg_FRAME})
  endif()
  list(GET arg_COMMAND 0 program)
  if(TARGET "${program}")
    # As text, since a list's own commands would split an argument that holds a semicolon.
    string(LENGTH "${program}" length)
    string(SUBSTRING "${arg_COMMAND}" ${length} -1 arguments)
    set(arg_COMMAND "$<TARGET_FILE:${program}>${arguments}")
  endif()
  _touchstone_build_with_all(touchstone::cli touchstone::gl)
  add_test(NAME "golden.opengl.${arg_NAME}" COMMAND touchstone::cli run "--test=${arg_NAME}"
    --golden "${arg_GOLDEN}" --out "${arg_OUT}" ${arg_OPTIONS} -- ${arg_COMMAND})
  set_tests_properties("golden.opengl.${arg_NAME}" PROPERTIES
    LABELS golden ENVIRONMENT "${arg_ENVIRONMENT}")
endfunction()

# touchstone_use_opengl_driver([test...])
#
# Puts the named tests of this folder on the driver. With none, it puts every test of a ctest run
# that includes this folder there, even those that are discovered later.
function(touchstone_use_opengl_driver)
  _touchstone_build_with_all(touchstone::gl)
  set(folder "$<TARGET_FILE_DIR:touchstone::gl>/touchstone-gl")
  if(ARGC GREATER 0)
    set_property(TEST ${ARGV} APPEND PROPERTY ENVIRONMENT_MODIFICATION
      "LD_LIBRARY_PATH=path_list_prepend:${folder}" "__GLX_VENDOR_LIBRARY_NAME=set:touchstone"
      "__EGL_VENDOR_LIBRARY_FILENAMES=set:${folder}/egl_vendor.json")
    return()
  endif()
  get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(script "${CMAKE_CURRENT_BINARY_DIR}/touchstone_driver")
  file(GENERATE OUTPUT "${script}$<$<BOOL:${multi_config}>:-$<LOWER_CASE:$<CONFIG>>>.cmake" CONTENT "
string(JOIN : paths [====[${folder}]====] \$ENV{LD_LIBRARY_PATH})
set(ENV{LD_LIBRARY_PATH} \"\${paths}\")
set(ENV{__GLX_VENDOR_LIBRARY_NAME} touchstone)
set(ENV{__EGL_VENDOR_LIBRARY_FILENAMES} [====[${folder}/egl_vendor.json]====])
")
  if(multi_config)
    file(WRITE "${script}.cmake" "string(TOLOWER \"\${CTEST_CONFIGURATION_TYPE}\" configuration)
include(\"\${CMAKE_CURRENT_LIST_DIR}/touchstone_driver-\${configuration}.cmake\" OPTIONAL)\n")
  endif()
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES "${script}.cmake")
endfunction()
