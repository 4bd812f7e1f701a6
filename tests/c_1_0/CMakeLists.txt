# touchstone_1_0.h is the header of version 1.0, and must never change. Its structs share their
# names with today's, so these tests are a program of their own.
touchstone_add_unit_tests(c_1_0 touchstone_c)
