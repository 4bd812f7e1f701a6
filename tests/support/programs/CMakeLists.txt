# The written and random programs. They need no GoogleTest, so the benchmarks link them too.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(touchstone_trial_programs STATIC ${sources})
touchstone_configure_target(touchstone_trial_programs)
target_compile_options(touchstone_trial_programs PRIVATE -O1)
target_include_directories(touchstone_trial_programs PUBLIC ../.. PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(touchstone_trial_programs PUBLIC touchstone PRIVATE fmt::fmt)
touchstone_use_internals(touchstone_trial_programs)

# The shaders' text is built in, so that the programs run from any folder.
file(GLOB shaders CONFIGURE_DEPENDS shaders/*)
touchstone_embed_shaders(trial_shaders.inc ${shaders})
