# The programs behind scripts/same-bytes.
add_executable(digest digest.cpp)
touchstone_configure_target(digest)
target_link_libraries(digest PRIVATE touchstone)

add_executable(write_frames write_frames.cpp)
touchstone_configure_target(write_frames)
target_link_libraries(write_frames PRIVATE touchstone_test_support touchstone_trial_programs)
