// Hints about speed that standard C++ has no words for. A compiler that lacks one does without.
#pragma once

#if defined(__GNUC__) && !defined(TOUCHSTONE_STANDARD_CPP)
/// For a kernel's lambdas, after their parameters: a call inside a loop would spill its vectors.
#define TOUCHSTONE_INLINED HWY_ATTR __attribute__((always_inline))
/// Has an array that was stored as a vector read back from memory, which is quicker than
/// extracting each value from its lane.
#define TOUCHSTONE_KEEP_IN_MEMORY(array) __asm__("" : "+m"(array))
/// Starts to load the cache line at `address`, which need not be valid.
#define TOUCHSTONE_PREFETCH(address) __builtin_prefetch(address)
#else
#define TOUCHSTONE_INLINED HWY_ATTR
#define TOUCHSTONE_KEEP_IN_MEMORY(array) static_cast<void>(array)
#define TOUCHSTONE_PREFETCH(address) static_cast<void>(address)
#endif
