touchstone_add_layer(software)
foreach(source kernels.cpp program_kernel.cpp transfer_kernels.cpp)
  touchstone_add_kernels(software ${source})
endforeach()
