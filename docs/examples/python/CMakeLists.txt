cmake_minimum_required(VERSION 3.25)
project(python C)
find_package(touchstone 1 REQUIRED)
find_package(Python3 REQUIRED)

enable_testing()
add_test(NAME example.python COMMAND Python3::Interpreter
  ${CMAKE_CURRENT_SOURCE_DIR}/triangle.py triangle.png $<TARGET_FILE:touchstone::c>)
