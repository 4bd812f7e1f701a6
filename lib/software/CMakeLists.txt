touchstone_add_layer(software)
foreach(source kernels.cpp program_kernel.cpp transfer_kernels.cpp)
  touchstone_add_kernels(software ${source})
  # GCC would spend half of its time on the plain C++ target in searching for aliases.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    set_property(SOURCE ${source} APPEND PROPERTY COMPILE_OPTIONS
      --param=sccvn-max-alias-queries-per-access=100 --param=dse-max-alias-queries-per-store=32)
  endif()
endforeach()
