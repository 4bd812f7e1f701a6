touchstone_add_layer(compiler)

set(compiler_versions "")
if(TOUCHSTONE_SHADER_COMPILER)
  add_dependencies(touchstone touchstone_shader_compiler)
  get_target_property(compiler_versions touchstone_shader_compiler COMPILER_VERSIONS)
endif()
set_property(SOURCE compiler.cpp PROPERTY COMPILE_DEFINITIONS
  TOUCHSTONE_COMPILER_VERSIONS="${compiler_versions}" TOUCHSTONE_VERSION="${PROJECT_VERSION}")
