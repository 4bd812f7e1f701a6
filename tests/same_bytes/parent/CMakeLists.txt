# Builds `digest` as a parent project would, on the library alone, with any compiler and flags.
cmake_minimum_required(VERSION 3.25)
project(same_bytes CXX)

set(TOUCHSTONE_VULKAN OFF)
if(CMAKE_CROSSCOMPILING)
  set(TOUCHSTONE_OPENGL OFF)
endif()
add_subdirectory(../../.. touchstone EXCLUDE_FROM_ALL)

add_executable(digest ../digest.cpp)
target_link_libraries(digest PRIVATE touchstone::touchstone)
