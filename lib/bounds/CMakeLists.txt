touchstone_add_layer(bounds)
touchstone_add_kernels(bounds kernel.cpp)
