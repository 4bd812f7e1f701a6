# User shaders. Compiling and checking them needs no Vulkan; running them is in device/.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
file(GLOB device_sources CONFIGURE_DEPENDS device/*.cpp)
target_sources(touchstone_vulkan PRIVATE ${sources} "$<$<BOOL:${TOUCHSTONE_VULKAN}>:${device_sources}>")
target_include_directories(touchstone_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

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
