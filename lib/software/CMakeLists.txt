touchstone_add_layer(software)
touchstone_add_kernels(software kernels.cpp)
