cmake_minimum_required(VERSION 3.25)
project(golden_tests CXX)
find_package(touchstone 1 REQUIRED)
find_package(GTest REQUIRED)
enable_testing()

# A test for each frame and scene file.
touchstone_add_golden_tests(SCENES scenes GOLDEN golden)

# Pictures that your own code makes.
add_executable(hud_test hud_test.cpp)
target_link_libraries(hud_test PRIVATE GTest::gmock_main)
touchstone_use_goldens(hud_test GOLDEN hud-golden)
add_test(NAME example.hud COMMAND hud_test)
