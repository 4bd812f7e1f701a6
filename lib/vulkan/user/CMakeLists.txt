# User shaders. Compiling and checking them needs no Vulkan; running them is in device/.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB device_sources CONFIGURE_DEPENDS device/*.cpp)
target_sources(touchstone_vulkan PRIVATE ${sources} "$<$<BOOL:${TOUCHSTONE_VULKAN}>:${device_sources}>")
target_include_directories(touchstone_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

set(compiler_versions "")
if(TOUCHSTONE_SHADER_COMPILER)
  add_dependencies(touchstone_vulkan touchstone_shader_compiler)
  get_target_property(compiler_versions touchstone_shader_compiler COMPILER_VERSIONS)
endif()
set_property(SOURCE compiler.cpp TARGET_DIRECTORY touchstone_vulkan PROPERTY COMPILE_DEFINITIONS
  TOUCHSTONE_COMPILER_VERSIONS="${compiler_versions}" TOUCHSTONE_VERSION="${PROJECT_VERSION}")

# The built-in shaders' text, which functions are put into.
file(GLOB shaders CONFIGURE_DEPENDS ../shaders/*.glsl)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shaders})
set(entries "")
foreach(shader IN LISTS shaders)
  file(READ ${shader} text)
  cmake_path(GET shader FILENAME name)
  string(APPEND entries "{\"${name}\", R\"glsl(${text})glsl\"},\n")
endforeach()
file(CONFIGURE OUTPUT embedded_shaders.inc CONTENT "@entries@" @ONLY)
