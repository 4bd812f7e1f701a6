find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

# The objects of every layer, and the libraries that they use.
add_library(touchstone_layers INTERFACE)
target_link_libraries(touchstone_layers INTERFACE fmt::fmt)

add_library(touchstone)
add_library(touchstone::touchstone ALIAS touchstone)
touchstone_configure_target(touchstone)
touchstone_export_only(touchstone ${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map)
target_include_directories(touchstone PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(touchstone PRIVATE $<BUILD_INTERFACE:touchstone_layers>)

if(BUILD_SHARED_LIBS)
  add_library(touchstone_internals STATIC)
  target_link_libraries(touchstone_internals PRIVATE touchstone_layers)
endif()

add_library(touchstone_gtest INTERFACE)
add_library(touchstone::gtest ALIAS touchstone_gtest)
set_target_properties(touchstone_gtest PROPERTIES EXPORT_NAME gtest)
target_link_libraries(touchstone_gtest INTERFACE touchstone $<TARGET_NAME_IF_EXISTS:GTest::gmock>)

# Each layer may use only those before it.
foreach(layer core modules image program glsl/text compiler geometry looks software bounds scene
              model launch formats harness vulkan c jobs cli)
  add_subdirectory(${layer})
endforeach()
if(TOUCHSTONE_OPENGL)
  add_subdirectory(glsl)
  add_subdirectory(gl)
  touchstone_compile_by_folder(touchstone_glsl touchstone_gl)
endif()
if(TOUCHSTONE_PYTHON)
  add_subdirectory(python)
endif()

touchstone_compile_by_folder(touchstone_vulkan touchstone_c touchstone_jobs touchstone_cli)
touchstone_use_internals(touchstone_vulkan)
touchstone_export_only(touchstone_vulkan ${CMAKE_CURRENT_SOURCE_DIR}/cmake/exports.map)
