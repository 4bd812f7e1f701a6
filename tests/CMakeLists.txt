find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
include(GoogleTest)

add_subdirectory(support/programs)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(touchstone_test_support STATIC ${support_sources})
touchstone_configure_target(touchstone_test_support)
touchstone_compile_by_folder(touchstone_test_support)
target_include_directories(touchstone_test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(touchstone_test_support PUBLIC touchstone GTest::gmock fmt::fmt)

# Makes the *.cpp files of the current folder the program NAME_tests, linked to the libraries that
# follow. Test bodies are not optimized, which halves their build time; put loops in support/.
# The files are compiled as one, so each has a namespace of its own name.
function(touchstone_add_unit_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  touchstone_configure_target(${name}_tests)
  touchstone_compile_by_folder(${name}_tests)
  touchstone_use_internals(${name}_tests)
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE touchstone_test_support GTest::gmock_main ${ARGN})
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} NO_PRETTY_VALUES DISCOVERY_TIMEOUT 60)
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
