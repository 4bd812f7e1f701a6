# The OpenGL driver: one library, which libglvnd loads as its EGL and its GLX vendor.

find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)
find_package(X11 REQUIRED)
find_file(TOUCHSTONE_GL_XML gl.xml PATH_SUFFIXES share/khronos-api NO_CMAKE_FIND_ROOT_PATH
  PATHS ${CMAKE_SYSTEM_PREFIX_PATH} REQUIRED)
find_path(TOUCHSTONE_GLVND_INCLUDE_DIR glvnd/libeglabi.h REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})

# Runs the generator's JOB, which rewrites only the OUTPUTS that change.
function(touchstone_generate_gl job)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "OUTPUTS;DEPENDS")
  list(TRANSFORM arg_OUTPUTS PREPEND ${generated}/)
  add_custom_command(OUTPUT ${generated}/${job}.stamp BYPRODUCTS ${arg_OUTPUTS}
    COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/entry/generate.py ${job}
            ${TOUCHSTONE_GL_XML} ${generated}
    COMMAND ${CMAKE_COMMAND} -E touch ${generated}/${job}.stamp
    DEPENDS entry/generate.py entry/registry.py ${TOUCHSTONE_GL_XML} ${arg_DEPENDS}
    VERBATIM)
  target_sources(touchstone_gl PRIVATE ${generated}/${job}.stamp ${arg_OUTPUTS})
  set_source_files_properties(${arg_OUTPUTS} PROPERTIES COMPILE_OPTIONS -Wno-unused-parameter)
endfunction()

add_library(touchstone_gl MODULE ${sources})
add_library(touchstone::gl ALIAS touchstone_gl)
# It lies among the modules, where the library looks for it.
get_target_property(module_folder touchstone_clock LIBRARY_OUTPUT_DIRECTORY)
set_target_properties(touchstone_gl PROPERTIES EXPORT_NAME gl LIBRARY_OUTPUT_DIRECTORY ${module_folder})
touchstone_configure_target(touchstone_gl)
touchstone_generate_gl(enums OUTPUTS gl_enums.hpp)
touchstone_generate_gl(entries OUTPUTS gl_entries.cpp gl_refusals.cpp gl_tables.cpp
                       DEPENDS extensions.txt ${sources})
target_include_directories(touchstone_gl PRIVATE ${generated})
target_include_directories(touchstone_gl SYSTEM PRIVATE ${TOUCHSTONE_GLVND_INCLUDE_DIR})
target_link_libraries(touchstone_gl PRIVATE touchstone_glsl fmt::fmt X11::X11)
touchstone_use_internals(touchstone_gl)
# libglvnd unloads its vendors at exit, when the device's threads still run.
target_link_options(touchstone_gl PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete)

# libglvnd finds a GLX vendor by its name on the library path, and an EGL vendor through a file, which
# gives that same name. Both are in a folder of their own, so that the path gains nothing else. It is
# also the soname, so a process that has loaded the driver needs no path.
target_link_options(touchstone_gl PRIVATE LINKER:-soname,libGLX_touchstone.so.0)
set(vendor_folder $<TARGET_FILE_DIR:touchstone_gl>/touchstone-gl)
add_custom_command(TARGET touchstone_gl POST_BUILD
  COMMAND ${CMAKE_COMMAND} -E make_directory ${vendor_folder}
  COMMAND ${CMAKE_COMMAND} -E create_symlink ../$<TARGET_FILE_NAME:touchstone_gl>
          ${vendor_folder}/libGLX_touchstone.so.0
  COMMAND ${CMAKE_COMMAND} -E create_symlink ../$<TARGET_FILE_NAME:touchstone_clock>
          ${vendor_folder}/$<TARGET_FILE_NAME:touchstone_clock>
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${CMAKE_CURRENT_SOURCE_DIR}/egl_vendor.json
          ${vendor_folder}
  VERBATIM)
