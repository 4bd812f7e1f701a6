touchstone_add_unit_tests(c touchstone_c)

# The header is plain C99.
target_sources(c_tests PRIVATE plain_c.c)
set_target_properties(c_tests PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
