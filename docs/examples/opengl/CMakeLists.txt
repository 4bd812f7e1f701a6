cmake_minimum_required(VERSION 3.25)
project(opengl CXX)
find_package(touchstone 1 REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

add_executable(opengl_game opengl_game.cpp)
target_link_libraries(opengl_game PRIVATE touchstone::touchstone OpenGL::OpenGL OpenGL::EGL)

enable_testing()
add_test(NAME example.opengl.draw COMMAND opengl_game game.frame.json shot.png)
add_test(NAME example.opengl.verify COMMAND touchstone::cli verify game.frame.json shot.png)
set_tests_properties(example.opengl.draw PROPERTIES FIXTURES_SETUP opengl_shot)
set_tests_properties(example.opengl.verify PROPERTIES FIXTURES_REQUIRED opengl_shot)
