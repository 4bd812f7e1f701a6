add_library(touchstone_vulkan)
add_library(touchstone::vulkan ALIAS touchstone_vulkan)
set_target_properties(touchstone_vulkan PROPERTIES EXPORT_NAME vulkan)
touchstone_configure_target(touchstone_vulkan)
target_link_libraries(touchstone_vulkan PUBLIC touchstone PRIVATE $<BUILD_INTERFACE:fmt::fmt>)

if(NOT TOUCHSTONE_VULKAN)
  target_sources(touchstone_vulkan PRIVATE absent.cpp)
  return()
endif()

# Only the headers: the loader is opened at run time.
find_package(Vulkan 1.1 REQUIRED COMPONENTS glslangValidator)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/absent\\.cpp$")
target_sources(touchstone_vulkan PRIVATE ${sources})
target_include_directories(touchstone_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(touchstone_vulkan SYSTEM PRIVATE ${TOUCHSTONE_SPIRV_INCLUDE_DIR})
target_link_libraries(touchstone_vulkan PRIVATE $<BUILD_INTERFACE:Vulkan::Headers>)
# Vulkan's structures are filled by name, and what is left out is meant to be zero.
target_compile_options(touchstone_vulkan PRIVATE
  $<$<NOT:$<BOOL:${MSVC}>>:-Wno-missing-field-initializers>)

file(GLOB shader_sources CONFIGURE_DEPENDS shaders/*.glsl)
set(entries "")

# Compiles shaders/SOURCE.glsl, with the options that follow, into the entry NAME of shaders.inc.
function(touchstone_add_shader name source stage)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name}.inc)
  add_custom_command(OUTPUT ${output}
    COMMAND Vulkan::glslangValidator --quiet -V -x -S ${stage} ${ARGN} -o ${output} ${source}.glsl
    DEPENDS ${shader_sources}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/shaders
    VERBATIM)
  target_sources(touchstone_vulkan PRIVATE ${output})
  set(entries "${entries}{\"${name}\", {\n#include \"spirv/${name}.inc\"\n}},\n" PARENT_SCOPE)
endfunction()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spirv)
touchstone_add_shader(fixed_vertex fixed vert -DVERTEX)
touchstone_add_shader(cover cover vert)
foreach(shader fixed box_mip idle)
  touchstone_add_shader(${shader} ${shader} frag)
endforeach()
foreach(kind real signed unsigned depth stencil)
  foreach(source samples layers)
    touchstone_add_shader(copy_${kind}_${source} copy frag -DCOPY_${kind} -DFROM_${source})
  endforeach()
endforeach()
file(CONFIGURE OUTPUT shaders.inc CONTENT "@entries@" @ONLY)
