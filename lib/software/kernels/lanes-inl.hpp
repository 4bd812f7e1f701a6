// The vector types of the kernels, and the ways of moving values into their lanes.
//
// Local structs of vectors are not declared const in the kernels: GCC would keep them in memory.
#if defined(TOUCHSTONE_SOFTWARE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_LANES_INL
#undef TOUCHSTONE_SOFTWARE_LANES_INL
#else
#define TOUCHSTONE_SOFTWARE_LANES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "core/hints.hpp"
#include "software/workspace.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <typename T>
using Tag = hn::ScalableTag<T>;
using Floats = hn::Vec<Tag<float>>;
using Ints = hn::Vec<Tag<std::int32_t>>;  ///< Their arithmetic wraps.
using IntMask = hn::Mask<Tag<std::int32_t>>;
using FloatMask = hn::Mask<Tag<float>>;

inline constexpr Tag<float> df;
inline constexpr Tag<std::int32_t> di;
inline constexpr Tag<std::uint32_t> du;
inline constexpr hn::Rebind<std::uint8_t, Tag<std::int32_t>>
    byte_lanes;  ///< One for each of those.
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(df));
static_assert(lanes >= 4 && lanes <= widest_vector);

/// Plain C++ takes the general ways alone: it is by far the slowest target to compile.
inline constexpr bool has_fast_paths = HWY_TARGET != HWY_EMU128;

template <typename T>
HWY_INLINE auto splat(T value) {
  return hn::Set(Tag<T>(), value);
}

template <typename T>
HWY_INLINE auto load(const T& first) {
  return hn::LoadU(Tag<T>(), &first);
}

template <typename V, typename T>
HWY_INLINE void store(V vector, T& first) {
  hn::StoreU(vector, Tag<T>(), &first);
}

HWY_INLINE Ints lane_numbers() {
  static constexpr std::array<std::int32_t, 16> numbers{0, 1, 2,  3,  4,  5,  6,  7,
                                                        8, 9, 10, 11, 12, 13, 14, 15};
  return load(numbers[0]);
}

HWY_INLINE Floats to_float(Ints value) { return hn::ConvertTo(df, value); }
HWY_INLINE Ints bits_of(Floats value) { return hn::BitCast(di, value); }
HWY_INLINE Floats as_float(Ints bits) { return hn::BitCast(df, bits); }

/// Chooses lanes of any 32-bit type by a mask of any other.
template <typename M, typename V>
HWY_INLINE V select(M mask, V yes, V no) {
  return hn::IfThenElse(hn::RebindMask(hn::DFromV<V>(), mask), yes, no);
}

/// `old`, with those of its bits that `mask` has taken from `fresh`.
HWY_INLINE Ints with_bits(Ints old, Ints mask, Ints fresh) { return old ^ (mask & (fresh ^ old)); }

/// The same, for a mask of whole bytes.
HWY_INLINE Ints with_bytes(Ints old, Ints mask, Ints fresh) {
  if constexpr (lanes > 8) return with_bits(old, mask, fresh);
  const Tag<std::int8_t> bytes;
  return hn::BitCast(di, hn::IfThenElse(hn::MaskFromVec(hn::BitCast(bytes, mask)),
                                        hn::BitCast(bytes, fresh), hn::BitCast(bytes, old)));
}

/// Lane i in bit i.
HWY_INLINE unsigned mask_bits(IntMask mask) {
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(di, mask, bytes.data());
  std::conditional_t<(lanes > 8), std::uint16_t, std::uint8_t> bits = 0;
  std::memcpy(&bits, bytes.data(), sizeof bits);
  return bits;
}

/// The reverse. Bits past the last lane are ignored.
HWY_INLINE IntMask mask_of(std::uint32_t bits) {
  if constexpr (lanes > 8) {
    const auto bytes = std::bit_cast<std::array<std::uint8_t, 8>>(std::uint64_t{bits});
    return hn::LoadMaskBits(di, bytes.data());
  }
  static constexpr std::array<std::int32_t, 16> each{1, 2, 4, 8, 16, 32, 64, 128};
  return hn::TestBit(splat(static_cast<std::int32_t>(bits)), load(each[0]));
}

/// The same from memory, where two more bytes must follow: a load alone spreads a whole word.
HWY_INLINE IntMask load_mask(const std::uint16_t& bits) {
  if constexpr (lanes > 8) return mask_of(bits);
  std::uint32_t word = 0;
  std::memcpy(&word, reinterpret_cast<const std::byte*>(&bits), sizeof word);
  return mask_of(word);
}

/// The lanes that have a bit, first. Highway's own for AVX2 copies a table of 1 KiB on each call.
HWY_INLINE Ints compress(Ints values, unsigned bits) {
  if constexpr (lanes > 8) return hn::Compress(values, mask_of(bits));
  static constexpr auto orders = [] {
    std::array<std::array<std::uint8_t, lanes>, 1 << std::min(lanes, 8)> table{};
    for (unsigned each = 0; each < table.size(); ++each) {
      std::size_t place = 0;
      for (unsigned left = each; left != 0; left &= left - 1) {
        table[each][place++] = static_cast<std::uint8_t>(std::countr_zero(left));
      }
    }
    return table;
  }();
  const Ints order = hn::PromoteTo(di, hn::LoadU(byte_lanes, orders[bits].data()));
  return hn::TableLookupLanes(values, hn::IndicesFromVec(di, order));
}

/// table[index] in each lane; a gather would be several times slower.
HWY_INLINE Ints look_up(const std::array<std::int32_t, 16>& table, Ints index) {
  const auto within = hn::IndicesFromVec(di, index & splat(lanes - 1));
  Ints found = hn::TableLookupLanes(load(table[0]), within);
  for (int first = lanes; first < 16; first += lanes) {
    found = select(index < splat(first), found, hn::TableLookupLanes(load(table[first]), within));
  }
  return found;
}

#include "core/native-inl.hpp"
#include "core/transpose-inl.hpp"

// A reader gives each lane its own triangle's value from a column. Code that takes any reader is
// the same arithmetic however triangles are spread over the lanes.

/// Every lane belongs to one triangle.
struct OneTriangle {
  int triangle;

  template <typename T>
  HWY_INLINE auto operator()(const Column<T>& column) const {
    return splat(column[triangle]);
  }
};

/// Lane i belongs to triangle `first` + i.
struct EachTriangle {
  int first;

  template <typename T>
  HWY_INLINE auto operator()(const Column<T>& column) const {
    return load(column[first]);
  }
};

/// Each lane belongs to the triangle that its record names, if that is within a vector's length of
/// the first lane's. Other lanes get some other triangle's value.
class RecordedTriangles {
 public:
  HWY_INLINE explicit RecordedTriangles(const std::int32_t& records)
      : first_(first_for(&records)), offsets_(hn::ShiftRight<16>(load(records)) - splat(first_)) {}

  template <typename T>
  HWY_INLINE auto operator()(const Column<T>& column) const {
    return hn::TableLookupLanes(load(column[first_]),
                                hn::IndicesFromVec(Tag<T>(), offsets_ & splat(lanes - 1)));
  }

 private:
  // An aligned vector if that serves, since a load across two cache lines takes twice as long.
  static HWY_INLINE int first_for(const std::int32_t* records) {
    const int first = *records >> 16;
    return (first ^ records[lanes - 1] >> 16) < lanes ? first & -lanes : first;
  }

  int first_;
  Ints offsets_;
};

/// The leading lanes that such a reader serves, given records in order.
HWY_INLINE int served_from(const std::int32_t* records) {
  const std::int32_t limit = (*records >> 16) + lanes;
  // The branch is predictable, and spares the next vector from waiting for the count.
  if (HWY_LIKELY(records[lanes - 1] >> 16 < limit)) return lanes;
  return static_cast<int>(hn::CountTrue(di, hn::ShiftRight<16>(load(*records)) < splat(limit)));
}

HWY_INLINE Ints record_x(Ints records) { return records & splat(255); }
HWY_INLINE Ints record_y(Ints records) { return hn::ShiftRight<8>(records) & splat(127); }
HWY_INLINE Ints record_pixel(Ints records) {
  return record_y(records) * splat(tile_pitch) + record_x(records) + splat(tile_margin);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
