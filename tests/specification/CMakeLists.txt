touchstone_add_unit_tests(specification touchstone_highway touchstone_trial_programs)
# The renderer works out every pixel from nothing, and is too slow unoptimized.
target_compile_options(specification_tests PRIVATE -O2)
# Its parts use the same words for the rules on bytes and on floats.
set_target_properties(specification_tests PROPERTIES UNITY_BUILD OFF)
