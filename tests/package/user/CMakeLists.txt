# A new user's project, for scripts/trials. It gets Touchstone from the git repository URL if that
# is set, else from an installed package. CHECKOUT has the examples, scenes and goldens.
cmake_minimum_required(VERSION 3.25)
project(user CXX)
enable_testing()

if(URL)
  include(FetchContent)
  FetchContent_Declare(touchstone GIT_REPOSITORY ${URL} GIT_TAG ${COMMIT} OVERRIDE_FIND_PACKAGE)
endif()
find_package(touchstone 1 REQUIRED COMPONENTS vulkan gtest cli gl)
find_package(Eigen3 REQUIRED)

add_subdirectory(${CHECKOUT}/docs/examples examples)

add_executable(own_eigen own_eigen.cpp)
target_link_libraries(own_eigen PRIVATE touchstone::touchstone touchstone::vulkan Eigen3::Eigen)
add_test(NAME own_eigen COMMAND own_eigen ${CHECKOUT}/scenes ${CHECKOUT}/golden)

add_test(NAME demo COMMAND touchstone::cli render ${CHECKOUT}/scenes/demo.scene.json -o demo.png)
add_test(NAME model COMMAND touchstone::cli render ${CHECKOUT}/scenes/assets/ship.glb -o ship.png)
add_test(NAME model.golden COMMAND touchstone::cli
  test ${CHECKOUT}/scenes --golden ${CHECKOUT}/golden --name models/gltf)
add_test(NAME jpeg.write COMMAND touchstone::cli
  render ${CHECKOUT}/docs/examples/golden-tests/scenes/arrow.frame.json -o arrow.jpg)
add_test(NAME jpeg.read COMMAND draw_triangle textured.png arrow.jpg)
set_tests_properties(jpeg.write PROPERTIES FIXTURES_SETUP jpeg)
set_tests_properties(jpeg.read PROPERTIES FIXTURES_REQUIRED jpeg)
