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

#include <array>
#include <bit>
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
inline constexpr int lanes = static_cast<int>(hn::MaxLanes(df));
static_assert(lanes >= 4 && lanes <= widest_vector);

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

/// Lane i in bit i.
HWY_INLINE unsigned mask_bits(IntMask mask) {
  std::array<std::uint8_t, 8> bytes;
  hn::StoreMaskBits(di, mask, bytes.data());
  std::conditional_t<(lanes > 8), std::uint16_t, std::uint8_t> bits = 0;
  std::memcpy(&bits, bytes.data(), sizeof bits);
  return bits;
}

/// The reverse. Eight bytes from `bits` on must be readable.
HWY_INLINE IntMask load_mask(const std::uint16_t& bits) {
  return hn::LoadMaskBits(di, reinterpret_cast<const std::uint8_t*>(&bits));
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
      : first_(records >> 16), offsets_(hn::ShiftRight<16>(load(records)) - splat(first_)) {}

  /// The leading lanes that get their own triangle's value, given records in order.
  [[nodiscard]] HWY_INLINE int served() const {
    return static_cast<int>(hn::CountTrue(di, offsets_ < splat(lanes)));
  }

  template <typename T>
  HWY_INLINE auto operator()(const Column<T>& column) const {
    return hn::TableLookupLanes(load(column[first_]),
                                hn::IndicesFromVec(Tag<T>(), offsets_ & splat(lanes - 1)));
  }

 private:
  int first_;
  Ints offsets_;
};

HWY_INLINE Ints record_x(Ints records) { return records & splat(255); }
HWY_INLINE Ints record_y(Ints records) { return hn::ShiftRight<8>(records) & splat(255); }
HWY_INLINE Ints record_pixel(Ints records) {
  return record_y(records) * splat(tile_pitch) + record_x(records) + splat(tile_margin);
}

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
