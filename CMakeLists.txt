cmake_minimum_required(VERSION 3.25)
project(touchstone VERSION 1.0.0 LANGUAGES C CXX
        DESCRIPTION "A reference rasterizer with a golden-image test harness")

option(TOUCHSTONE_VULKAN "Build the Vulkan device" ON)
option(TOUCHSTONE_SHADER_COMPILER "Compile user shaders at run time" ON)
option(TOUCHSTONE_OPENIMAGEIO "Build the module that reads JPEG, TGA, BMP, TIFF and EXR" ON)
option(TOUCHSTONE_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests, examples and benchmarks" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endif()

include(GNUInstallDirs)
include(lib/cmake/golden_tests.cmake)
include(lib/cmake/matchers.cmake)
include(lib/cmake/targets.cmake)
add_subdirectory(lib)

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
