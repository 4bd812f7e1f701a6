touchstone_add_unit_tests(looks touchstone::vulkan)
