touchstone_add_layer(program)
touchstone_add_kernels(program kernel.cpp)
touchstone_add_kernels(program textures/look_up_kernel.cpp)
touchstone_add_kernels(program intervals/kernel.cpp)
touchstone_add_kernels(program intervals/look_up.cpp)

find_path(TOUCHSTONE_SPIRV_INCLUDE_DIR spirv/unified1/spirv.hpp REQUIRED)
target_include_directories(touchstone_program SYSTEM PRIVATE ${TOUCHSTONE_SPIRV_INCLUDE_DIR})

# The enumerators that errors name, as one string: "OpNop = 0,OpUndef = 1,...".
file(STRINGS ${TOUCHSTONE_SPIRV_INCLUDE_DIR}/spirv/unified1/spirv.hpp names REGEX
  "^ +(Op|BuiltIn|Capability|Dim|ExecutionMode|StorageClass)[A-Za-z0-9_]+ = [0-9]+,$")
list(TRANSFORM names REPLACE "^ +(.+)$" "\"\\1\"\n")
list(JOIN names "" names)
file(CONFIGURE OUTPUT spirv_names.inc CONTENT "${names}")
target_include_directories(touchstone_program PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_property(SOURCE spirv/instruction.cpp PROPERTY COMPILE_DEFINITIONS SPV_ENABLE_UTILITY_CODE)
