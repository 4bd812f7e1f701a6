cmake_minimum_required(VERSION 3.25)
project(opengl CXX)
find_package(touchstone 1 REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

foreach(program opengl_game mirror_opengl)
  add_executable(${program} ${program}.cpp)
  target_link_libraries(${program} PRIVATE touchstone::touchstone OpenGL::OpenGL OpenGL::EGL)
endforeach()
add_executable(mirror mirror.cpp)
target_link_libraries(mirror PRIVATE touchstone::touchstone)

enable_testing()
add_test(NAME example.opengl.draw COMMAND opengl_game game.frame.json shot.png)
add_test(NAME example.opengl.verify COMMAND touchstone::cli verify game.frame.json shot.png)
set_tests_properties(example.opengl.draw PROPERTIES FIXTURES_SETUP opengl_shot)
set_tests_properties(example.opengl.verify PROPERTIES FIXTURES_REQUIRED opengl_shot)
add_test(NAME example.opengl.mirror COMMAND ${CMAKE_COMMAND}
  -DMIRROR=$<TARGET_FILE:mirror> -DTWIN=$<TARGET_FILE:mirror_opengl>
  -DTOUCHSTONE=$<TARGET_FILE:touchstone::cli> -P ${CMAKE_CURRENT_SOURCE_DIR}/check_mirror.cmake)
