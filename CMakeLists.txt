cmake_minimum_required(VERSION 3.25)
project(touchstone VERSION 1.1.0 LANGUAGES C CXX
        DESCRIPTION "A reference rasterizer with a golden-image test harness")

option(TOUCHSTONE_VULKAN "Build the Vulkan device" ON)
option(TOUCHSTONE_SHADER_COMPILER "Compile user shaders at run time" ON)
include(CMakeDependentOption)
cmake_dependent_option(TOUCHSTONE_OPENGL "Build the OpenGL driver" ON TOUCHSTONE_SHADER_COMPILER OFF)
option(TOUCHSTONE_PICTURE_MODULES "Build the modules for JPEG, WebP, TIFF and EXR" ON)
option(TOUCHSTONE_MESH_CODECS "Build the module that decodes Draco and meshopt" ON)
option(TOUCHSTONE_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(TOUCHSTONE_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)

if(WIN32)
  include(lib/cmake/windows.cmake)
endif()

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

# Python cannot load a library that needs a sanitizer's run time.
string(REGEX MATCH -fsanitize TOUCHSTONE_SANITIZED "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_RELEASE}")
cmake_dependent_option(TOUCHSTONE_PYTHON "Build and test the Python package" ON
  "PROJECT_IS_TOP_LEVEL;BUILD_TESTING OR SKBUILD;LINUX;NOT TOUCHSTONE_SANITIZED" OFF)

include(GNUInstallDirs)
include(lib/cmake/components.cmake)
include(lib/cmake/golden_tests.cmake)
include(lib/cmake/matchers.cmake)
include(lib/cmake/opengl_tests.cmake)
include(lib/cmake/targets.cmake)
include(lib/cmake/unity.cmake)
add_subdirectory(lib)

# Under FetchContent's OVERRIDE_FIND_PACKAGE, find_package() reads this.
file(CONFIGURE OUTPUT ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/touchstone-extra.cmake
  CONTENT "_touchstone_check_components()\n")

if(TOUCHSTONE_INSTALL)
  include(lib/cmake/package.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING AND WIN32)
  enable_testing()
  add_subdirectory(tests/windows)
elseif(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
  add_subdirectory(docs/examples)
endif()
