// Finds the texels around each lane's place in one level. A part of look_up_kernel.cpp.

/// Which level each lane reads, and how.
struct LevelChoice {
  Varied level;
  Varied linear;  ///< All ones for that filter, and 0 for `nearest`.
  bool any_linear;
};

/// Along one axis of a level, in 256ths of a texel: the first of two texels, before the address
/// mode, and in the low byte the share of the second.
using Positions = Row<std::int32_t>;

HWY_INLINE Integers share_of(Integers position) { return position & whole(255); }

HWY_INLINE Integers extent_at(Integers at_first, Integers level) {
  return hn::Max(at_first >> level, whole(1));
}

HWY_INLINE Integers extent_at(const Request& request, int axis, Integers level) {
  return extent_at(whole(request.extent(axis)), level);
}

inline void find_positions(const Request& request, int axis, const Word* coordinates,
                           const LevelChoice& choice, Positions& positions) {
  const Word* const offsets = request.argument(Argument::offset_x, axis);
  const std::size_t count = request.block.count;
  const Address address = request.address(axis);
  const auto size_at = [&](std::size_t i) TOUCHSTONE_INLINED {
    return hn::ConvertTo(df, extent_at(request, axis, choice.level(i)));
  };
  const auto put = [&](std::size_t i, Integers rounded, Integers linear) TOUCHSTONE_INLINED {
    positions.set(i, (rounded - (linear & whole(128))) & (linear | whole(~255)));
  };
  if (choice.level.is_even() && choice.linear.is_even() && offsets == nullptr &&
      address != Address::mirror && request.extent(axis) <= 4096) {
    // The same in fewer steps. A position is then small enough to be rounded by a sum.
    const Floats steps = size_at(0) * real(256);
    const Floats rounder = real(Codec::Exact::rounder);
    const Integers linear = choice.linear(0);
    const auto find = [&](const auto& reduced) TOUCHSTONE_INLINED {
#pragma GCC unroll 2
      for (std::size_t i = 0; i < count; i += lanes) {
        const Floats sum = reduced(floats_at(coordinates, i)) * steps + rounder;
        put(i, hn::BitCast(di, sum) - hn::BitCast(di, rounder), linear);
      }
    };
    if (address != Address::wrap) {
      return find([](Floats c) TOUCHSTONE_INLINED { return limited(c, real(-1), real(2)); });
    }
    return find([](Floats c) TOUCHSTONE_INLINED {
      const Floats part = c - VectorLanes::floor(c);
      return hn::IfThenElseZero(part == part, part);
    });
  }
  for (std::size_t i = 0; i < count; i += lanes) {
    const Floats size = size_at(i);
    Floats c = limited(floats_at(coordinates, i));
    if (offsets != nullptr) c = c + hn::ConvertTo(df, integers_at(offsets, i)) / size;
    if (address == Address::wrap) {
      c = c - VectorLanes::floor(c);
    } else if (address == Address::mirror) {
      c = c - VectorLanes::floor(c * real(0.5F)) * real(2);
    } else {
      c = hn::Min(hn::Max(c, real(-1)), real(2));
    }
    put(i, nearest(c * (size * real(256))), choice.linear(i));
  }
}

/// The two texels at a position. Address::border leaves -1 and the extent for those outside.
HWY_INLINE std::array<Integers, 2> texels_at(Integers position, Integers extent, Address address) {
  const Integers first = hn::ShiftRight<8>(position);
  const Integers last = extent - whole(1);
  const auto both = [&](const auto& addressed) TOUCHSTONE_INLINED {
    return std::array{addressed(first), addressed(first + whole(1))};
  };
  switch (address) {
    case Address::wrap: {
      // The first lies from -1 to the extent. Without a sign, what is outside is the greater.
      const auto inside = [](Integers a, Integers b) TOUCHSTONE_INLINED {
        return hn::BitCast(di, hn::Min(hn::BitCast(du, a), hn::BitCast(du, b)));
      };
      const Integers wrapped = inside(inside(first, first + extent), first - extent);
      return {wrapped, inside(wrapped + whole(1), wrapped - last)};
    }
    case Address::mirror:
      return both([&](Integers texel) TOUCHSTONE_INLINED {
        return hn::Max(hn::Min(texel, extent + last - texel), whole(0));
      });
    case Address::clamp:
      return both([&](Integers texel) TOUCHSTONE_INLINED { return within(texel, last); });
    case Address::border:
      break;
  }
  return both([&](Integers texel)
                  TOUCHSTONE_INLINED { return hn::Min(hn::Max(texel, whole(-1)), extent); });
}

/// Where in one layer of its level each lane reads.
struct Footprints {
  const Positions& across;
  const Positions& down;
  const Varied& layer;  ///< It may lie outside a volume that has a border.
  const LevelChoice& choice;
};

/// Whether any lane lies between texels. None does where a texture is drawn at its own size.
inline bool has_shares(const Footprints& where, std::size_t count) {
  for (std::size_t i = 0; i < count; i += lanes) {
    if (!hn::AllTrue(di, share_of(where.across(i) | where.down(i)) == whole(0))) return true;
  }
  return false;
}
