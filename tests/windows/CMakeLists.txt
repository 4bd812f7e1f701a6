# The tests of a build for Windows, which scripts/windows runs under Wine. It has no others.
if(NOT WIN32)
  return()
endif()
find_package(GTest REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

add_executable(windows_tests system_test.cpp)
touchstone_configure_target(windows_tests)
target_link_libraries(windows_tests PRIVATE touchstone GTest::gtest_main)
add_test(NAME windows.system COMMAND windows_tests)

# It has no manifest, so its own narrow strings are not UTF-8.
add_executable(c_caller c_caller.c)
set_target_properties(c_caller PROPERTIES C_STANDARD 99 LINKER_LANGUAGE C)
target_link_libraries(c_caller PRIVATE touchstone::c)
add_test(NAME windows.c COMMAND c_caller ${PROJECT_SOURCE_DIR})
# Wine then overwrites freed memory, and reports its use.
set_tests_properties(windows.c PROPERTIES
  ENVIRONMENT WINEDEBUG=-all,warn+heap,err+heap FAIL_REGULAR_EXPRESSION :heap:)

# By its path: given the target, CMake would start Python through Wine, and its status would be lost.
add_test(NAME windows.program
  COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/program_test.py --verbose)
set_property(TEST windows.program PROPERTY ENVIRONMENT TOUCHSTONE=$<TARGET_FILE:touchstone::cli>
  EMULATOR=${CMAKE_CROSSCOMPILING_EMULATOR} PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
