touchstone_add_layer(core Threads::Threads)
# Its instances of BasicImage are public, but would take the hidden visibility of their pixel types.
if(NOT WIN32)
  set_source_files_properties(image.cpp PROPERTIES COMPILE_OPTIONS -fvisibility=default)
endif()
if(MINGW)
  set_source_files_properties(platform/windows/utf8_paths.cpp PROPERTIES
    COMPILE_DEFINITIONS TOUCHSTONE_WRAPPED_DO_IN=__wrap_${codecvt_do_in})
  target_link_libraries(touchstone_layers INTERFACE ${windows_link_flags})
endif()

# Highway's headers, set up for the targets that simd.hpp lists, whatever -march says.
find_path(TOUCHSTONE_HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
add_library(touchstone_highway INTERFACE)
target_include_directories(touchstone_highway SYSTEM INTERFACE ${TOUCHSTONE_HIGHWAY_INCLUDE_DIR})
target_compile_definitions(touchstone_highway INTERFACE
  HWY_COMPILE_ALL_ATTAINABLE HWY_BROKEN_EMU128=0 HWY_IS_DEBUG_BUILD=0 HWY_DISABLE_PCLMUL_AES
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
# GCC before 12.3 miscompiles Highway's portable target through its type-based alias analysis.
target_compile_options(touchstone_highway INTERFACE $<$<NOT:$<BOOL:${MSVC}>>:-fno-strict-aliasing>)
# Highway compiles for NEON with +crypto, and GCC will not inline its vectors' constructors into an
# implicit one without that. The compiler emits no such instruction by itself.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  target_compile_options(touchstone_highway INTERFACE -march=armv8-a+crypto)
endif()

touchstone_add_kernels(core primitives.cpp)
