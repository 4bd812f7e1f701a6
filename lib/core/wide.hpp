// A signed integer of 128 bits: the compiler's own, if it has one.
#pragma once

#if defined(__GNUC__) && !defined(TOUCHSTONE_STANDARD_CPP)
namespace touchstone {
__extension__ using Wide = __int128;
}  // namespace touchstone
#else
#include "core/standard/int128.hpp"
namespace touchstone {
using Wide = Int128;
}  // namespace touchstone
#endif
