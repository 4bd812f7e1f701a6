touchstone_add_unit_tests(specification touchstone_highway touchstone_trial_programs)
# The renderer works out every pixel from nothing, and is too slow unoptimized.
target_compile_options(specification_tests PRIVATE -O2)
