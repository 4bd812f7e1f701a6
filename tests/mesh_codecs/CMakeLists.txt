if(TOUCHSTONE_MESH_CODECS)
  touchstone_add_unit_tests(mesh_codecs PkgConfig::touchstone_draco meshoptimizer::meshoptimizer)
endif()
