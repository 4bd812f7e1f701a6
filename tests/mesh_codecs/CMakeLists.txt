if(TOUCHSTONE_MESH_CODECS)
  touchstone_add_unit_tests(mesh_codecs PkgConfig::touchstone_draco meshoptimizer::meshoptimizer)
  target_compile_definitions(mesh_codecs_tests PRIVATE
    TOUCHSTONE_PICTURE_MODULES=$<BOOL:${TOUCHSTONE_PICTURE_MODULES}>)
endif()
