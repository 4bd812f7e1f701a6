# Only the OpenGL driver links it. text/ is a layer of the library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp syntax/*.cpp spirv/*.cpp)
add_library(touchstone_glsl STATIC ${sources})
touchstone_configure_target(touchstone_glsl)
target_include_directories(touchstone_glsl SYSTEM PRIVATE ${TOUCHSTONE_SPIRV_INCLUDE_DIR})
target_link_libraries(touchstone_glsl PRIVATE fmt::fmt)
touchstone_use_internals(touchstone_glsl)
