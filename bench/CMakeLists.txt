find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

file(GLOB peer_sources CONFIGURE_DEPENDS llvmpipe/*.cpp)
file(GLOB workload_sources CONFIGURE_DEPENDS workloads/*.cpp)

add_library(touchstone_llvmpipe STATIC ${peer_sources})
target_include_directories(touchstone_llvmpipe PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(touchstone_llvmpipe PUBLIC touchstone_trial_programs fmt::fmt OpenGL::OpenGL OpenGL::EGL)
touchstone_configure_target(touchstone_llvmpipe)

add_executable(touchstone_bench main.cpp contest.cpp table.cpp ${workload_sources})
target_link_libraries(touchstone_bench PRIVATE touchstone_llvmpipe CLI11::CLI11)
touchstone_configure_target(touchstone_bench)
touchstone_use_internals(touchstone_bench)
# Nothing in it is timed, and CLI11 is slow to optimize.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

foreach(peer llvmpipe_render llvmpipe_shader)
  add_executable(${peer} ${peer}.cpp)
  target_link_libraries(${peer} PRIVATE touchstone_llvmpipe)
  touchstone_configure_target(${peer})
  touchstone_use_internals(${peer})
endforeach()

# Fails if a picture of ours is far from llvmpipe's. The times mean nothing at this size.
add_test(NAME bench.matches_llvmpipe
  COMMAND touchstone_bench standard programs interface fog-stage2 points short-lines
          --size 320x180 --rounds 1)

add_executable(try_bounds try_bounds.cpp)
target_link_libraries(try_bounds PRIVATE touchstone_llvmpipe touchstone_test_support)
touchstone_configure_target(try_bounds)
touchstone_use_internals(try_bounds)
add_test(NAME bounds.hold_for_opengl COMMAND try_bounds 0 40)

add_executable(try_programs try_programs.cpp)
target_link_libraries(try_programs PRIVATE touchstone_trial_programs touchstone::vulkan fmt::fmt)
touchstone_configure_target(try_programs)
target_compile_options(try_programs PRIVATE -O1)

add_executable(image_bench images.cpp)
target_link_libraries(image_bench PRIVATE fmt::fmt)
touchstone_configure_target(image_bench)
touchstone_use_internals(image_bench)

find_package(PNG REQUIRED)
add_executable(png_bench png.cpp)
target_link_libraries(png_bench PRIVATE PNG::PNG fmt::fmt)
touchstone_configure_target(png_bench)
touchstone_use_internals(png_bench)

find_package(benchmark REQUIRED)
add_executable(pipeline_bench pipelines.cpp)
target_link_libraries(pipeline_bench PRIVATE touchstone benchmark::benchmark)
touchstone_configure_target(pipeline_bench)

add_executable(verify_bench verify.cpp)
target_link_libraries(verify_bench PRIVATE touchstone fmt::fmt)
touchstone_configure_target(verify_bench)

add_executable(small_draws_bench small_draws.cpp)
target_link_libraries(small_draws_bench PRIVATE touchstone touchstone_c fmt::fmt)
touchstone_configure_target(small_draws_bench)

add_executable(gl_calls_bench gl_calls.cpp)
target_link_libraries(gl_calls_bench PRIVATE touchstone fmt::fmt OpenGL::OpenGL OpenGL::EGL)
touchstone_configure_target(gl_calls_bench)

add_subdirectory(faults)
