if(NOT TOUCHSTONE_MESH_CODECS)
  return()
endif()
touchstone_add_unit_tests(mesh_codecs PkgConfig::touchstone_draco meshoptimizer::meshoptimizer)
target_compile_definitions(mesh_codecs_tests PRIVATE
  TOUCHSTONE_PICTURE_MODULES=$<BOOL:${TOUCHSTONE_PICTURE_MODULES}>)

# Windows is held to the same goldens. The models have a WebP texture.
if(TOUCHSTONE_PICTURE_MODULES)
  add_test(NAME mesh_codecs.goldens WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND touchstone::cli test packed --size 128x96 --out ${CMAKE_CURRENT_BINARY_DIR}/out)
endif()
