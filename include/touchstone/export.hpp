// Marks the symbols that a shared build exports. It has no guard, since windows.h may be included
// between two of our headers.

#ifdef _WIN32
#define TOUCHSTONE_API  // The C++ libraries are static there.
// windows.h defines these away, and we have members of those names. It needs only the capitals.
#undef far
#undef near
#undef small
#ifdef FAR
#undef FAR
#undef NEAR
#define FAR
#define NEAR
#endif
#else
#define TOUCHSTONE_API __attribute__((visibility("default")))
#endif
