if(NOT TOUCHSTONE_OPENGL)
  return()
endif()
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)
touchstone_add_unit_tests(gl OpenGL::OpenGL OpenGL::EGL)
add_dependencies(gl_tests touchstone_gl)

# The tests reach the driver as any program does, through libglvnd.
set(vendor_file ${CMAKE_CURRENT_BINARY_DIR}/vendor-$<CONFIG>.json)
file(GENERATE OUTPUT ${vendor_file} CONTENT
  "{\"file_format_version\": \"1.0.0\", \"ICD\": {\"library_path\": \"$<TARGET_FILE:touchstone_gl>\"}}")
target_compile_definitions(gl_tests PRIVATE TOUCHSTONE_VENDOR_FILE="${vendor_file}")
