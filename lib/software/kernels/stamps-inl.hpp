// Moves the lanes of a stamp to and from the tile and the block.
#if defined(TOUCHSTONE_SOFTWARE_STAMPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef TOUCHSTONE_SOFTWARE_STAMPS_INL
#undef TOUCHSTONE_SOFTWARE_STAMPS_INL
#else
#define TOUCHSTONE_SOFTWARE_STAMPS_INL
#endif

#include "software/block.hpp"
#include "software/kernels/texels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace touchstone::software::HWY_NAMESPACE {

inline constexpr int stamp_width = lanes / 2;
inline constexpr unsigned whole_stamp = (1U << lanes) - 1;

/// Each lane's place in the stamp.
HWY_INLINE Ints stamp_x() { return lane_numbers() & splat(stamp_width - 1); }
HWY_INLINE Ints stamp_y() {
  return hn::ShiftRight<std::countr_zero(unsigned{stamp_width})>(lane_numbers());
}

HWY_INLINE Ints load_stamp(const Tile::Plane& plane, int pixel) {
  const hn::Half<Tag<std::int32_t>> half;
  return hn::Combine(di, hn::LoadU(half, &plane[pixel + tile_pitch]),
                     hn::LoadU(half, &plane[pixel]));
}

HWY_INLINE void store_stamp(Ints values, Tile::Plane& plane, int pixel) {
  const hn::Half<Tag<std::int32_t>> half;
  hn::StoreU(hn::LowerHalf(half, values), half, &plane[pixel]);
  hn::StoreU(hn::UpperHalf(half, values), half, &plane[pixel + tile_pitch]);
}

/// Puts a stamp's lanes in the order of a block, which is quad by quad.
HWY_INLINE Ints in_quad_order(Ints values) {
  static constexpr auto order = [] {
    std::array<std::int32_t, lanes> from{};
    for (int i = 0; i < lanes; ++i) from[i] = i / 4 * 2 + i % 2 + i / 2 % 2 * stamp_width;
    return from;
  }();
  return hn::TableLookupLanes(values, hn::SetTableIndices(di, order.data()));
}

/// The same for a bit for each lane.
HWY_INLINE unsigned to_quad_order(unsigned bits) {
  static constexpr auto spread = [] {
    std::array<std::uint16_t, 1 << stamp_width> of_row{};
    for (unsigned row = 0; row < of_row.size(); ++row) {
      for (int x = 0; x < stamp_width; x += 2)
        of_row[row] |= static_cast<std::uint16_t>((row >> x & 3) << 2 * x);
    }
    return of_row;
  }();
  return spread[bits % spread.size()] | spread[bits >> stamp_width] << 2;
}

/// The bits of every quad that has any.
constexpr unsigned whole_quads(unsigned pixels) {
  pixels |= pixels >> 2;
  return ((pixels | pixels >> 1) & 0x1111) * 15;
}

/// Gives each lane of a stamp its own fragment's value from the block. Other lanes get any.
class Unpacker {
 public:
  HWY_INLINE explicit Unpacker(const Stamp& stamp) : first_(stamp.first) {
    static constexpr auto order = [] {
      std::array<std::int32_t, lanes> to{};
      for (int i = 0; i < lanes; ++i) to[i] = i % stamp_width / 2 * 4 + i % 2 + i / stamp_width * 2;
      return to;
    }();
    places_ = load(order[0]);
    if (stamp.packed == whole_stamp) return;
    const Ints earlier = splat<std::int32_t>(stamp.packed) & ((splat(1) << places_) - splat(1));
    places_ = as_ints(hn::PopulationCount(as_words(earlier)));
  }

  HWY_INLINE Words operator()(const Word* block) const {
    return hn::TableLookupLanes(hn::LoadU(du, block + first_), hn::IndicesFromVec(du, places_));
  }

 private:
  Ints places_;
  int first_;
};

}  // namespace touchstone::software::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
