# The program as its users run it: one ctest test for each Python file here.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

if(NOT CMAKE_CROSSCOMPILING)
  file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
  if(NOT TOUCHSTONE_PICTURE_MODULES)
    list(FILTER scripts EXCLUDE REGEX diff_frames_test)
  endif()
  foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME cli.${name} COMMAND Python3::Interpreter -B ${script} --verbose)
    set_property(TEST cli.${name} PROPERTY SKIP_RETURN_CODE 77)
    set_property(TEST cli.${name} PROPERTY ENVIRONMENT TOUCHSTONE=$<TARGET_FILE:touchstone::cli>
      CMAKE=${CMAKE_COMMAND} CTEST=${CMAKE_CTEST_COMMAND} SANITIZED=${TOUCHSTONE_SANITIZED})
  endforeach()
endif()
