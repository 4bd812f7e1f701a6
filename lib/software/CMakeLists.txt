touchstone_add_layer(software)
target_link_libraries(touchstone_software PRIVATE touchstone_highway)

# Checks on pointers and scopes keep every inlined vector in memory, and a kernel then takes ten
# minutes to compile. AddressSanitizer still checks each access.
if(TOUCHSTONE_FUZZ OR CMAKE_CXX_FLAGS_RELEASE MATCHES "-fsanitize=address")
  set_property(SOURCE kernels.cpp bounds/kernel.cpp PROPERTY COMPILE_OPTIONS
    -fno-sanitize=alignment,null,object-size,pointer-overflow,vptr
    $<IF:$<BOOL:${TOUCHSTONE_FUZZ}>,-fno-sanitize-coverage=trace-cmp,-fno-sanitize-address-use-after-scope>)
endif()
