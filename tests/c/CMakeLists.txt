touchstone_add_unit_tests(c touchstone_c)
# Callers leave out the members that have their defaults.
target_compile_options(c_tests PRIVATE -Wno-missing-field-initializers)
# The library exports only its C functions.
target_sources(c_tests PRIVATE ${PROJECT_SOURCE_DIR}/lib/c/sized.cpp)

# The header is plain C99.
target_sources(c_tests PRIVATE plain_c.c)
set_target_properties(c_tests PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
