# What the program and the Python package share. It lies above the Vulkan device, so it is no layer.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(touchstone_jobs STATIC ${sources})
touchstone_configure_target(touchstone_jobs)
target_link_libraries(touchstone_jobs PUBLIC touchstone::vulkan fmt::fmt)
