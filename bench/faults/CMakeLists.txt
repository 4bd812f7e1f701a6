# The parts of `scripts/conformance faults`.
add_library(plant_fault MODULE faults.cpp plant.cpp)
touchstone_configure_target(plant_fault)
target_compile_options(plant_fault PRIVATE -O1)
target_link_libraries(plant_fault PRIVATE OpenGL::OpenGL)

add_executable(judge_shots judge_shots.cpp)
target_link_libraries(judge_shots PRIVATE fmt::fmt)
touchstone_configure_target(judge_shots)
touchstone_use_internals(judge_shots)
