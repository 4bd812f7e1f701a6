# Modules: shared objects that the library loads when it first needs them (core/module.hpp). They
# are built, as they are installed, in the folder of libraries beside that of programs; on
# Windows, among the programs.

file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
if(WIN32)
  set(bin_to_lib .)
endif()
cmake_path(SET module_folder NORMALIZE ${PROJECT_BINARY_DIR}/bin/${bin_to_lib})
set_property(SOURCE ../core/module.cpp TARGET_DIRECTORY touchstone_core PROPERTY COMPILE_DEFINITIONS
  TOUCHSTONE_BIN_TO_LIB="${bin_to_lib}" TOUCHSTONE_MODULE_SUFFIX="${CMAKE_SHARED_MODULE_SUFFIX}")
# On the run path of programs in the build tree only, so an installed one never looks there.
target_link_directories(touchstone PUBLIC $<BUILD_INTERFACE:${module_folder}>)
target_link_libraries(touchstone_layers INTERFACE ${CMAKE_DL_LIBS})

# Makes the sources in the folder NAME a module that uses the libraries that follow.
function(touchstone_add_module name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(touchstone_${name} MODULE ${sources})
  touchstone_configure_target(touchstone_${name})
  target_link_libraries(touchstone_${name} PRIVATE ${ARGN})
  # The generator expression keeps multi-configuration generators from adding a folder.
  set_target_properties(touchstone_${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY $<1:${module_folder}>)
  if(WIN32)
    set_target_properties(touchstone_${name} PROPERTIES PREFIX lib)
    touchstone_export_functions(touchstone_${name} touchstone_module)
  endif()
endfunction()

# Makes NAME the module of a picture format, on the pkg-config packages that follow.
function(touchstone_add_picture_module name)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(touchstone_${name}_library REQUIRED IMPORTED_TARGET ${ARGN})
  touchstone_add_module(${name} PkgConfig::touchstone_${name}_library fmt::fmt)
  add_dependencies(touchstone touchstone_${name})
endfunction()

if(TOUCHSTONE_PICTURE_MODULES)
  touchstone_add_picture_module(jpeg libjpeg)
  touchstone_add_picture_module(webp libwebp libwebpdemux)
  touchstone_add_picture_module(tiff libtiff-4>=4.5)
  touchstone_add_picture_module(exr OpenEXR>=3.1)
endif()

if(TOUCHSTONE_MESH_CODECS)
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(touchstone_draco REQUIRED IMPORTED_TARGET GLOBAL draco)
  find_package(meshoptimizer CONFIG REQUIRED GLOBAL)
  touchstone_add_module(mesh_codecs PkgConfig::touchstone_draco meshoptimizer::meshoptimizer fmt::fmt)
  add_dependencies(touchstone touchstone_mesh_codecs)
endif()

if(TOUCHSTONE_OPENGL)
  touchstone_add_module(clock ${CMAKE_DL_LIBS})
  add_dependencies(touchstone touchstone_clock)
  # It is loaded into other people's programs, before a sanitizer's run time could be.
  target_compile_options(touchstone_clock PRIVATE -fno-sanitize=all -U_FORTIFY_SOURCE)
  target_link_options(touchstone_clock PRIVATE -fno-sanitize=all)
endif()

if(TOUCHSTONE_SHADER_COMPILER)
  find_package(Threads REQUIRED)  # glslang's file uses it without finding it.
  find_package(glslang CONFIG REQUIRED)
  find_package(SPIRV-Tools CONFIG REQUIRED)
  foreach(part core glsl msl)
    find_package(spirv_cross_${part} CONFIG REQUIRED)
  endforeach()
  touchstone_add_module(shader_compiler glslang::SPIRV glslang::glslang-default-resource-limits
                        spirv-cross-msl SPIRV-Tools-static fmt::fmt)
  if(NOT WIN32)
    # Its copies of the three must not meet a program's own.
    target_link_options(touchstone_shader_compiler PRIVATE LINKER:--exclude-libs,ALL)
    # glslang is built without the type information that this check of the sanitizer needs.
    target_compile_options(touchstone_shader_compiler PRIVATE -fno-sanitize=vptr)
  endif()

  # The shader cache is keyed by these, and must not load the module to learn them.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(touchstone_cross QUIET spirv-cross-c-shared)
  set_property(TARGET touchstone_shader_compiler PROPERTY COMPILER_VERSIONS
               "${glslang_VERSION}+${touchstone_cross_VERSION}")
endif()
