cmake_minimum_required(VERSION 3.25)
project(touchstone VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "A reference rasterizer with a golden-image test harness")

option(TOUCHSTONE_VULKAN "Build the Vulkan device" ON)
option(TOUCHSTONE_SHADER_COMPILER "Compile user shaders at run time" ON)
option(TOUCHSTONE_PICTURE_MODULES "Build the modules for JPEG, WebP, TIFF and EXR" ON)
option(TOUCHSTONE_MESH_CODECS "Build the module that decodes Draco and meshopt" ON)
option(TOUCHSTONE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(TOUCHSTONE_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

# The switch has a second name. A build without the modules tells its user which one is off.
set(picture_switch TOUCHSTONE_PICTURE_MODULES)
if(DEFINED TOUCHSTONE_OPENIMAGEIO AND NOT TOUCHSTONE_OPENIMAGEIO)
  set(picture_switch TOUCHSTONE_OPENIMAGEIO)
  set(TOUCHSTONE_PICTURE_MODULES OFF)
endif()

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests, examples and benchmarks" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

include(GNUInstallDirs)
include(lib/cmake/golden_tests.cmake)
include(lib/cmake/matchers.cmake)
include(lib/cmake/targets.cmake)
add_subdirectory(lib)

if(TOUCHSTONE_INSTALL)
  include(lib/cmake/package.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  string(REGEX MATCH -fsanitize TOUCHSTONE_SANITIZED "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(docs/examples)
endif()
