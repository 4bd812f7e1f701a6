// Loads 16 bytes for each lane of a vector, which is several times quicker than four gathers.
//
// This file has no guard and no namespace. Include it after core/hints.hpp, inside a Highway
// namespace that has `hn`, and `di`, the tag of a whole vector of 32-bit integers.

/// Block b of the result is block_of(lane + 4 * b).
template <typename D, typename BlockOf>
HWY_INLINE hn::Vec<D> join_blocks(D d, const BlockOf& block_of, int lane) {
  constexpr int count = static_cast<int>(hn::MaxLanes(D()));
  if constexpr (count == 4) {
    return block_of(lane);
  } else {
    const hn::Half<D> half;
    return hn::Combine(d, join_blocks(half, block_of, lane + count / 2),
                       join_blocks(half, block_of, lane));
  }
}

/// Vector k holds, in each lane, word k of block_of(lane), which is a vector of four.
template <typename BlockOf>
HWY_INLINE std::array<hn::Vec<decltype(di)>, 4> transposed(const BlockOf& block_of) {
  const auto a = join_blocks(di, block_of, 0);
  const auto b = join_blocks(di, block_of, 1);
  const auto c = join_blocks(di, block_of, 2);
  const auto d = join_blocks(di, block_of, 3);
  const hn::ScalableTag<std::int64_t> pairs;
  const auto low_ab = hn::BitCast(pairs, hn::InterleaveLower(di, a, b));
  const auto low_cd = hn::BitCast(pairs, hn::InterleaveLower(di, c, d));
  const auto high_ab = hn::BitCast(pairs, hn::InterleaveUpper(di, a, b));
  const auto high_cd = hn::BitCast(pairs, hn::InterleaveUpper(di, c, d));
  return {hn::BitCast(di, hn::InterleaveLower(pairs, low_ab, low_cd)),
          hn::BitCast(di, hn::InterleaveUpper(pairs, low_ab, low_cd)),
          hn::BitCast(di, hn::InterleaveLower(pairs, high_ab, high_cd)),
          hn::BitCast(di, hn::InterleaveUpper(pairs, high_ab, high_cd))};
}

/// The same for the 16 bytes at address(lane).
template <typename Address>
HWY_INLINE auto load_transposed(const Address& address) {
  return transposed([&](int lane) TOUCHSTONE_INLINED {
    return hn::LoadU(hn::Full128<std::int32_t>(),
                     reinterpret_cast<const std::int32_t*>(address(lane)));
  });
}
