add_library(touchstone_vulkan)
add_library(touchstone::vulkan ALIAS touchstone_vulkan)
set_target_properties(touchstone_vulkan PROPERTIES EXPORT_NAME vulkan)
touchstone_configure_target(touchstone_vulkan)
target_link_libraries(touchstone_vulkan PUBLIC touchstone PRIVATE fmt::fmt)

add_subdirectory(user)

if(NOT TOUCHSTONE_VULKAN)
  target_sources(touchstone_vulkan PRIVATE absent.cpp)
  return()
endif()

# Only the headers: the loader is opened at run time.
find_package(Vulkan 1.1 REQUIRED COMPONENTS glslangValidator)
find_package(Eigen3 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS
  *.cpp driver/*.cpp looks/*.cpp passes/*.cpp recording/*.cpp triangles/*.cpp)
list(FILTER sources EXCLUDE REGEX "/absent\\.cpp$")
target_sources(touchstone_vulkan PRIVATE ${sources})
target_include_directories(touchstone_vulkan PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(touchstone_vulkan PRIVATE
  $<BUILD_INTERFACE:Vulkan::Headers> $<BUILD_INTERFACE:Eigen3::Eigen> ${CMAKE_DL_LIBS})
# Under another name, a user's own copy of Eigen cannot replace this one at link time.
target_compile_definitions(touchstone_vulkan PRIVATE EIGEN_DONT_VECTORIZE Eigen=touchstone_eigen)
# Vulkan's structures are filled by name, and what is left out is meant to be zero.
target_compile_options(touchstone_vulkan PRIVATE -Wno-missing-field-initializers)

file(GLOB shader_sources CONFIGURE_DEPENDS shaders/*.glsl)

# Compiles shaders/SOURCE.glsl, with the options that follow, into spirv/NAME.inc: a list of words.
function(touchstone_add_shader name source stage)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name}.inc)
  add_custom_command(OUTPUT ${output}
    COMMAND Vulkan::glslangValidator --quiet -V -x -S ${stage} ${ARGN} -o ${output} ${source}.glsl
    DEPENDS ${shader_sources}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/shaders
    VERBATIM)
  target_sources(touchstone_vulkan PRIVATE ${output})
endfunction()

file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spirv)
foreach(shader scene screen shadow)
  touchstone_add_shader(${shader}_vertex ${shader} vert -DVERTEX)
  touchstone_add_shader(${shader}_fragment ${shader} frag -DFRAGMENT -DSPECIALIZED)
endforeach()
foreach(shader depth box_mip idle)
  touchstone_add_shader(${shader}_fragment ${shader} frag)
endforeach()
touchstone_add_shader(multisampled_depth_fragment depth frag -DMULTISAMPLED)
