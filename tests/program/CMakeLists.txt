find_package(Threads REQUIRED)  # glslang's file uses it without finding it.
find_package(glslang CONFIG QUIET)
find_package(SPIRV-Tools-opt CONFIG QUIET)
if(NOT glslang_FOUND OR NOT TARGET SPIRV-Tools-opt)
  add_test(NAME program.all COMMAND ${CMAKE_COMMAND} -E echo "skipped: needs glslang and SPIRV-Tools")
  set_tests_properties(program.all PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  return()
endif()

# The layer stands on core alone, so these link nothing else of the library.
file(GLOB sources CONFIGURE_DEPENDS support/*.cpp)
add_library(touchstone_program_support STATIC ${sources}
  $<TARGET_OBJECTS:touchstone_program> $<TARGET_OBJECTS:touchstone_core>)
touchstone_configure_target(touchstone_program_support)
target_include_directories(touchstone_program_support PUBLIC ..)
target_link_libraries(touchstone_program_support PUBLIC fmt::fmt
  PRIVATE glslang::SPIRV glslang::glslang-default-resource-limits SPIRV-Tools-opt)
# glslang is built without the type information that this check of the sanitizer needs.
target_compile_options(touchstone_program_support PRIVATE -O1 -fno-sanitize=vptr)

file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(program_tests ${sources})
touchstone_configure_target(program_tests)
target_compile_options(program_tests PRIVATE -O0)
target_link_libraries(program_tests PRIVATE touchstone_program_support GTest::gmock_main)
# One process for all, since glslang is slow to start.
add_test(NAME program.all COMMAND program_tests WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

add_executable(program_bench bench.cpp)
touchstone_configure_target(program_bench)
target_link_libraries(program_bench PRIVATE touchstone_program_support)

add_executable(range_bench range_bench.cpp)
touchstone_configure_target(range_bench)
target_link_libraries(range_bench PRIVATE touchstone_program_support)
