find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

# The JSON writer is no part of the library's interface, so the program compiles its own.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(touchstone_cli ${sources} ../formats/json.cpp)
add_executable(touchstone::cli ALIAS touchstone_cli)
set_target_properties(touchstone_cli PROPERTIES OUTPUT_NAME touchstone EXPORT_NAME cli)
touchstone_configure_target(touchstone_cli)
target_link_libraries(touchstone_cli PRIVATE
  touchstone touchstone::vulkan fmt::fmt CLI11::CLI11 nlohmann_json::nlohmann_json)
set_source_files_properties(program.cpp PROPERTIES
  COMPILE_DEFINITIONS TOUCHSTONE_VERSION="${PROJECT_VERSION}")
