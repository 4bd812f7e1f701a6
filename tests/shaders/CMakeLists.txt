touchstone_add_unit_tests(shaders touchstone::vulkan)
