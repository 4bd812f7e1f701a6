file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(touchstone_c SHARED ${sources})
add_library(touchstone::c ALIAS touchstone_c)
set_target_properties(touchstone_c PROPERTIES EXPORT_NAME c)
touchstone_configure_target(touchstone_c)
touchstone_export_only(touchstone_c ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_definitions(touchstone_c PRIVATE TOUCHSTONE_VERSION="${PROJECT_VERSION}")
target_link_libraries(touchstone_c PRIVATE touchstone_vulkan fmt::fmt)
touchstone_use_internals(touchstone_c)
target_include_directories(touchstone_c INTERFACE
  $<TARGET_PROPERTY:touchstone,INTERFACE_INCLUDE_DIRECTORIES>)
# Its users need no C++ compiler.
set_target_properties(touchstone_c PROPERTIES INTERFACE_COMPILE_FEATURES "")
