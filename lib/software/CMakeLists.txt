touchstone_add_layer(software)
target_link_libraries(touchstone_software PRIVATE touchstone_highway)

# UndefinedBehaviorSanitizer's pointer checks keep every inlined vector in memory, and a kernel then
# takes ten minutes to compile. AddressSanitizer still checks each access.
if(TOUCHSTONE_FUZZ)
  set_source_files_properties(kernels.cpp bounds/kernel.cpp PROPERTIES COMPILE_OPTIONS
    "-fno-sanitize=alignment,null,object-size,pointer-overflow,vptr;-fno-sanitize-coverage=trace-cmp")
endif()
