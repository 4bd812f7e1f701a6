# A project on a machine with no development packages, for scripts/trials. It asks for COMPONENTS,
# and CHECKOUT has the examples and the header of version 1.0.
cmake_minimum_required(VERSION 3.25)
project(bare C)
enable_testing()

set(CMAKE_IGNORE_PREFIX_PATH / /usr /usr/local)
find_package(touchstone 1.0 REQUIRED COMPONENTS ${COMPONENTS})

add_executable(old_caller old_caller.c)
target_include_directories(old_caller PRIVATE ${CHECKOUT}/tests/c_1_0)
target_link_libraries(old_caller PRIVATE touchstone::c)
add_test(NAME old_caller COMMAND old_caller)

if(touchstone IN_LIST COMPONENTS)
  enable_language(CXX)
  add_executable(draw_triangle ${CHECKOUT}/docs/examples/draw/draw_triangle.cpp)
  target_link_libraries(draw_triangle PRIVATE touchstone::touchstone touchstone::vulkan)
  add_test(NAME draw_triangle COMMAND draw_triangle triangle.png)
endif()
