# Random calls to every command. A short run is a test; docs/reference/fuzzing.md says how to make a long one.
find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(entry ${PROJECT_SOURCE_DIR}/lib/gl/entry)
add_custom_command(OUTPUT commands.cpp
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${entry} ${Python3_EXECUTABLE} -B
          ${CMAKE_CURRENT_SOURCE_DIR}/list_commands.py ${TOUCHSTONE_GL_XML} ${entry}/../extensions.txt commands.cpp
  DEPENDS list_commands.py ${entry}/registry.py ${entry}/../extensions.txt
  VERBATIM)
add_executable(gl_fuzz random_calls.cpp commands.cpp)
touchstone_configure_target(gl_fuzz)
target_compile_options(gl_fuzz PRIVATE -O0)
target_link_libraries(gl_fuzz PRIVATE touchstone_gl_context)
add_test(NAME gl.random_calls COMMAND gl_fuzz 1 12)
