// Tells the sanitizers about libraries that were built without them.
#include "touchstone/export.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

// Mesa's software drivers leak a shader for each device. The validation layers, which the tests
// turn on, find any Vulkan object that is left by us. glibc leaks its copy of LOCPATH.
TOUCHSTONE_API const char* __lsan_default_suppressions() {
  return "leak:libvulkan_lvp.so\n"
         "leak:swrast_dri.so\n"
         "leak:argz_add_sep\n";
}

// Tests read standard error, so it must not list what was suppressed.
TOUCHSTONE_API const char* __lsan_default_options() { return "print_suppressions=0"; }

// These order their own threads by atomics, which ThreadSanitizer cannot see. LLVM unlocks
// libgcc's mutex in a tail call, so that only the locking is seen. The validation layer's own
// thread takes the layer's locks in either order.
TOUCHSTONE_API const char* __tsan_default_suppressions() {
  return "called_from_lib:libvulkan_lvp.so\n"
         "called_from_lib:swrast_dri.so\n"
         "called_from_lib:libvk_swiftshader.so\n"
         "called_from_lib:libLLVM\n"
         "mutex:libgcc_s.so\n"
         "deadlock:libVkLayer_khronos_validation.so\n";
}

// A suppression cannot match a library that has been unloaded, as drivers are.
TOUCHSTONE_API int dlclose(void* /*library*/) { return 0; }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
