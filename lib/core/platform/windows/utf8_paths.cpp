// Has std::filesystem::path read narrow strings as UTF-8 under mingw.
//
// libstdc++ gives a path's string() in UTF-8, but makes a path of a string through the C locale's
// codecvt::do_in, which no program can set to UTF-8. lib/cmake/windows.cmake has the linker send
// those calls here. Bytes that are not UTF-8 become U+FFFD, so such a file is merely missing.
#include <locale>

#include "core/platform/windows/win32.hpp"

#ifdef TOUCHSTONE_WRAPPED_DO_IN
extern "C" std::codecvt_base::result TOUCHSTONE_WRAPPED_DO_IN(
    const void* /*facet*/, std::mbstate_t& /*state*/, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
  const int count = MultiByteToWideChar(CP_UTF8, 0, from, static_cast<int>(from_end - from), to,
                                        static_cast<int>(to_end - to));
  from_next = count > 0 ? from_end : from;
  to_next = to + count;
  return from_next == from_end ? std::codecvt_base::ok : std::codecvt_base::partial;
}
#endif
