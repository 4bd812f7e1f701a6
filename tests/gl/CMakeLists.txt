if(NOT TARGET touchstone_gl)
  return()
endif()
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL GLX)
find_package(X11 REQUIRED)

# The tests reach the driver as any program does, through libglvnd.
set(vendor_file ${CMAKE_CURRENT_BINARY_DIR}/vendor-$<CONFIG>.json)
file(GENERATE OUTPUT ${vendor_file} CONTENT
  "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"$<TARGET_FILE:touchstone_gl>\"}}")
add_library(touchstone_gl_context STATIC support/context.cpp)
touchstone_configure_target(touchstone_gl_context)
target_compile_options(touchstone_gl_context PRIVATE -O0)
target_compile_definitions(touchstone_gl_context PRIVATE TOUCHSTONE_VENDOR_FILE="${vendor_file}")
target_include_directories(touchstone_gl_context PUBLIC ..)
target_link_libraries(touchstone_gl_context PUBLIC OpenGL::OpenGL OpenGL::EGL GTest::gmock)
add_dependencies(touchstone_gl_context touchstone_gl)

touchstone_add_unit_tests(gl touchstone_gl_context)
add_subdirectory(fuzz)

# These need an X server, and get one of their own.
add_executable(glx_tests glx/glx_test.cpp)
touchstone_configure_target(glx_tests)
target_compile_options(glx_tests PRIVATE -O0)
target_link_libraries(glx_tests PRIVATE touchstone_gl_context OpenGL::GLX X11::X11 GTest::gmock_main)
find_program(TOUCHSTONE_XVFB_RUN xvfb-run)
# A server that resets after its last client refuses the next for a moment. It is kept from
# our driver, which it could not load in a sanitized build.
add_test(NAME gl.x11
  COMMAND env -u __GLX_VENDOR_LIBRARY_NAME ${TOUCHSTONE_XVFB_RUN} -a -s "-screen 0 320x240x24 -noreset"
          env __GLX_VENDOR_LIBRARY_NAME=touchstone $<TARGET_FILE:glx_tests>)
touchstone_use_opengl_driver(gl.x11)
if(NOT TOUCHSTONE_XVFB_RUN)
  set_tests_properties(gl.x11 PROPERTIES DISABLED ON)
endif()
