touchstone_add_unit_tests(gtest)
touchstone_use_goldens(gtest_tests GOLDEN "a \"quoted\"; folder")
