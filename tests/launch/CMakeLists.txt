# `touchstone run`, the pinned clock and traces, on a small OpenGL program.
if(NOT TOUCHSTONE_OPENGL OR TOUCHSTONE_SANITIZED OR CMAKE_CROSSCOMPILING)
  return()
endif()
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
find_package(Threads REQUIRED)

add_executable(painter painter.cpp)
touchstone_configure_target(painter)
target_link_libraries(painter PRIVATE OpenGL::OpenGL OpenGL::EGL Threads::Threads)

file(GLOB scripts CONFIGURE_DEPENDS *_test.py)
foreach(script IN LISTS scripts)
  cmake_path(GET script STEM name)
  add_test(NAME launch.${name} COMMAND Python3::Interpreter -B ${script} --verbose)
  set_property(TEST launch.${name} PROPERTY ENVIRONMENT TOUCHSTONE=$<TARGET_FILE:touchstone::cli>
    PAINTER=$<TARGET_FILE:painter> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
    CMAKE=${CMAKE_COMMAND} CTEST=${CMAKE_CTEST_COMMAND})
endforeach()

add_test(NAME launch.named_tests_are_on_the_driver COMMAND painter 0 name)
set_property(TEST launch.named_tests_are_on_the_driver PROPERTY PASS_REGULAR_EXPRESSION Touchstone)
touchstone_use_opengl_driver(launch.named_tests_are_on_the_driver)

# What OpenGL leaves to the driver, against the pictures of real ones.
add_executable(freedoms freedoms/freedoms.c)
target_link_libraries(freedoms PRIVATE OpenGL::OpenGL OpenGL::EGL m)
set_target_properties(freedoms PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_executable(freedoms_tests freedoms/freedoms_test.cpp)
touchstone_configure_target(freedoms_tests)
touchstone_use_internals(freedoms_tests)
target_compile_options(freedoms_tests PRIVATE -O0)
target_compile_definitions(freedoms_tests PRIVATE FREEDOMS="$<TARGET_FILE:freedoms>")
target_link_libraries(freedoms_tests PRIVATE GTest::gmock_main)
add_dependencies(freedoms_tests freedoms touchstone_gl)
add_test(NAME launch.freedoms COMMAND freedoms_tests
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/freedoms)
