find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(touchstone_cli ${sources})
add_executable(touchstone::cli ALIAS touchstone_cli)
set_target_properties(touchstone_cli PROPERTIES OUTPUT_NAME touchstone EXPORT_NAME cli)
touchstone_configure_target(touchstone_cli)
target_link_libraries(touchstone_cli PRIVATE touchstone_jobs CLI11::CLI11)
touchstone_use_internals(touchstone_cli)  # For the JSON writer alone.
set_source_files_properties(program.cpp PROPERTIES
  COMPILE_DEFINITIONS TOUCHSTONE_VERSION="${PROJECT_VERSION}")
if(WIN32)
  touchstone_configure_program(touchstone_cli ${CMAKE_CURRENT_SOURCE_DIR}/windows.manifest)
endif()
