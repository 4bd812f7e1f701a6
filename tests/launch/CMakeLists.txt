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
