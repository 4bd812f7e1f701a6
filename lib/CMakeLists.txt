find_package(fmt REQUIRED)
find_package(Threads REQUIRED)

add_library(touchstone)
add_library(touchstone::touchstone ALIAS touchstone)
touchstone_configure_target(touchstone)
target_include_directories(touchstone PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(touchstone PRIVATE fmt::fmt)

# Each layer may use only those before it.
foreach(layer core image software scene model formats harness vulkan c cli)
  if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/${layer}/CMakeLists.txt)
    add_subdirectory(${layer})
  endif()
endforeach()
