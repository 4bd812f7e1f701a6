find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(touchstone_xxhash REQUIRED IMPORTED_TARGET libxxhash)

touchstone_add_layer(formats PkgConfig::touchstone_xxhash)
target_link_libraries(touchstone_formats PRIVATE nlohmann_json::nlohmann_json)
set_property(SOURCE gltf/gltf_compression.cpp PROPERTY COMPILE_DEFINITIONS
  TOUCHSTONE_MESH_CODECS=$<IF:$<BOOL:${TOUCHSTONE_MESH_CODECS}>,true,false>)
