cmake_minimum_required(VERSION 3.25)
project(draw CXX)
find_package(touchstone 1 REQUIRED)

add_executable(draw_triangle draw_triangle.cpp)
target_link_libraries(draw_triangle PRIVATE touchstone::touchstone)

enable_testing()
add_test(NAME example.draw COMMAND draw_triangle triangle.png)
