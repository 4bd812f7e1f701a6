touchstone_add_layer(bounds)
touchstone_add_kernels(bounds kernel.cpp)
touchstone_add_kernels(bounds block_kernel.cpp)
touchstone_add_kernels(bounds texel_kernel.cpp)
