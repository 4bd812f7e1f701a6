touchstone_add_layer(looks)
target_include_directories(touchstone_looks PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(touchstone_looks SYSTEM PRIVATE ${TOUCHSTONE_SPIRV_INCLUDE_DIR})

# The built-in looks need no compiler at run time. This one runs on the machine that builds.
find_program(TOUCHSTONE_GLSLANG NAMES glslangValidator glslang REQUIRED)
file(GLOB shaders CONFIGURE_DEPENDS glsl/*.glsl)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spirv)

# Compiles glsl/SOURCE.glsl, with the options that follow, to spirv/NAME.inc: a list of words.
function(touchstone_add_look_shader name source stage)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/spirv/${name}.inc)
  add_custom_command(OUTPUT ${output}
    COMMAND ${TOUCHSTONE_GLSLANG} --quiet -V -x -S ${stage} ${ARGN} -o ${output} ${source}.glsl
    DEPENDS ${shaders}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/glsl
    VERBATIM)
  target_sources(touchstone_looks PRIVATE ${output})
endfunction()

foreach(name scene screen shadow depth)
  touchstone_add_look_shader(${name}.frag ${name} frag -DFRAGMENT)
endforeach()
touchstone_add_look_shader(screen.vert screen vert -DVERTEX)
touchstone_add_look_shader(shadow.vert shadow vert -DVERTEX)
touchstone_add_look_shader(cutout.vert shadow vert -DVERTEX -DCUTOUT)

# Their text, which users' functions are put into.
touchstone_embed_shaders(embedded_shaders.inc ${shaders})
