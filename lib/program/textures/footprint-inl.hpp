// Finds and loads the texels around each lane's place in one level. A part of look_up_kernel.cpp.

/// Along one axis of a level: two texels, and the share of the second in 256ths.
struct Span {
  std::array<Row<std::int32_t>, 2> texels;
  Row<std::int32_t> share;
};

/// Which level each lane reads, and how.
struct LevelChoice {
  Row<std::int32_t> level;
  Row<std::int32_t> linear;  ///< All ones for that filter, and 0 for `nearest`.
  bool any_linear;
};

HWY_INLINE Integers extent_at(const Request& request, int axis, Integers level) {
  return hn::Max(whole(request.extent(axis)) >> level, whole(1));
}

/// Address::border leaves -1 and the extent for the texels outside.
template <Address address>
void find_span(const Request& request, int axis, const Row<float>& coordinates,
               const LevelChoice& choice, Span& span) {
  const Word* const offsets = request.argument(Argument::offset_x, axis);
  const Integers base = whole(request.extent(axis));
  const std::size_t count = request.block.count;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Integers extent = hn::Max(base >> choice.level(i), whole(1));
    const Floats size = hn::ConvertTo(df, extent);
    Floats c = coordinates(i);
    if (offsets != nullptr) c = c + hn::ConvertTo(df, integers_at(offsets, i)) / size;
    if constexpr (address == Address::wrap) {
      c = c - VectorLanes::floor(c);
    } else if constexpr (address == Address::mirror) {
      c = c - VectorLanes::floor(c * real(0.5F)) * real(2);
    } else {
      c = hn::Min(hn::Max(c, real(-1)), real(2));
    }
    const Integers linear = choice.linear(i);
    const Integers position = nearest(c * (size * real(256))) - (linear & whole(128));
    span.share.set(i, position & linear & whole(255));
    for (int side = 0; side < 2; ++side) {
      Integers texel = hn::ShiftRight<8>(position) + whole(side);
      if constexpr (address == Address::wrap) {
        texel = texel + hn::IfThenElseZero(texel < whole(0), extent);
        texel = hn::IfThenElse(texel < extent, texel, hn::Min(texel - extent, extent - whole(1)));
      } else if constexpr (address == Address::mirror) {
        texel = hn::Max(hn::Min(texel, extent + extent - whole(1) - texel), whole(0));
      } else if constexpr (address == Address::clamp) {
        texel = hn::Min(hn::Max(texel, whole(0)), extent - whole(1));
      } else {
        texel = hn::Min(hn::Max(texel, whole(-1)), extent);
      }
      span.texels[side].set(i, texel);
    }
  }
}

bool crosses_edges(const Request& request) {
  return request.is(TextureShape::cube) && request.sampling.seamless;
}

Address address_of(const Request& request, int axis) {
  const Sampling& sampling = request.sampling;
  return std::array{sampling.address.u, sampling.address.v, sampling.address_w}[axis];
}

bool has_border(const Request& request) {
  bool has = false;
  for (int axis = 0; axis < request.axes(); ++axis)
    has |= address_of(request, axis) == Address::border;
  return has && !crosses_edges(request);
}

void find_span(const Request& request, int axis, const Row<float>& coordinates,
               const LevelChoice& choice, Span& span) {
  constexpr std::array by_address{find_span<Address::wrap>, find_span<Address::clamp>,
                                  find_span<Address::mirror>, find_span<Address::border>};
  const Address address = crosses_edges(request) ? Address::border : address_of(request, axis);
  by_address[static_cast<std::size_t>(address)](request, axis, coordinates, choice, span);
}

/// One texel for each lane.
struct Corner {
  Row<std::int32_t> offset;   ///< Among the texels of its plane.
  Row<std::int32_t> outside;  ///< All ones for the border. Only if there is one.
  std::array<Row<Word>, 4> words;
};

/// Top left, top right, bottom left and bottom right; or, with no linear lane, the first alone.
struct Corners {
  std::array<Corner, 4> at;
  int count;
  Row<std::int32_t> plane;
};

/// Sets the planes of `layer`, and returns where that lies outside the level.
HWY_INLINE Integers find_planes(const Request& request, std::size_t i, Integers level,
                                Integers layer, Corners& corners) {
  if (!request.is(TextureShape::volume)) {
    corners.plane.set(i, level * whole(request.extent(2)) + layer);
    return whole(0);
  }
  std::array<std::int32_t, lanes> first;
  hn::StoreU(level, di, first.data());
  for (std::int32_t& each : first) each = request.texture.levels[each].first_plane;
  const Integers inside =
      hn::Min(hn::Max(layer, whole(0)), extent_at(request, 2, level) - whole(1));
  corners.plane.set(i, hn::LoadU(di, first.data()) + inside);
  return hn::VecFromMask(di, inside != layer);
}

void find_corners(const Request& request, const std::array<Span, 3>& spans,
                  const Row<std::int32_t>& layer, const LevelChoice& choice, Corners& corners) {
  const bool overhangs = has_border(request) || crosses_edges(request);
  const std::size_t count = request.block.count;
  corners.count = choice.any_linear ? 4 : 1;
  for (std::size_t i = 0; i < count; i += lanes) {
    const Integers level = choice.level(i);
    const Integers width = extent_at(request, 0, level);
    const Integers beyond = find_planes(request, i, level, layer(i), corners);
    if (!overhangs) {
      for (int side = 0; side < 2; ++side) {
        const Integers row = spans[1].texels[side](i) * width;
        corners.at[2 * side].offset.set(i, row + spans[0].texels[0](i));
        corners.at[2 * side + 1].offset.set(i, row + spans[0].texels[1](i));
      }
      continue;
    }
    for (int corner = 0; corner < corners.count; ++corner) {
      const Integers x = spans[0].texels[corner % 2](i);
      const Integers y = spans[1].texels[corner / 2](i);
      const Integers column = hn::Min(hn::Max(x, whole(0)), width - whole(1));
      const Integers row = hn::Min(hn::Max(y, whole(0)), extent_at(request, 1, level) - whole(1));
      corners.at[corner].offset.set(i, row * width + column);
      corners.at[corner].outside.set(i,
                                     hn::VecFromMask(di, hn::Or(x != column, y != row)) | beyond);
    }
  }
}

// Scalar loads are quicker than gather instructions, and can reach any plane.
template <int count, std::size_t words>
void load_corners(const Request& request, Corners& corners) {
  const Word* const* const planes = request.texture.planes.data();
  const std::size_t end = request.block.count;
#pragma GCC unroll 2
  for (std::size_t i = 0; i < end; ++i) {
    const Word* const plane = planes[corners.plane.values[i]];
#pragma GCC unroll 4
    for (int corner = 0; corner < count; ++corner) {
      const Word* const texel =
          plane + words * static_cast<Word>(corners.at[corner].offset.values[i]);
#pragma GCC unroll 4
      for (std::size_t word = 0; word < words; ++word) {
        corners.at[corner].words[word].values[i] = texel[word];
      }
    }
  }
}

void load_corners(const Request& request, Corners& corners) {
  constexpr std::array<std::array<void (*)(const Request&, Corners&), 3>, 2> loaders{
      {{load_corners<1, 1>, load_corners<1, 2>, load_corners<1, 4>},
       {load_corners<4, 1>, load_corners<4, 2>, load_corners<4, 4>}}};
  loaders[corners.count / 4][texel_words(request.format) / 2](request, corners);
}

/// Replaces what linear lanes have loaded for the texels past a face's edge.
void cross_edges(const Request& request, const std::array<Span, 3>& spans,
                 const LevelChoice& choice, Corners& corners) {
  const std::size_t words = texel_words(request.format);
  for (int number = 0; number < corners.count; ++number) {
    Corner& corner = corners.at[number];
    for (std::size_t i = 0; i < request.block.count; i += lanes) {
      if (hn::AllTrue(di, (corner.outside(i) & choice.linear(i)) == whole(0))) continue;
      for (std::size_t lane = i; lane < i + lanes; ++lane) {
        if ((corner.outside.values[lane] & choice.linear.values[lane]) == 0) continue;
        const int side = request.texture.levels[choice.level.values[lane]].size.width;
        const int plane = corners.plane.values[lane];
        const auto [face, x, y] = across_edge({plane % 6, spans[0].texels[number % 2].values[lane],
                                               spans[1].texels[number / 2].values[lane]},
                                              side);
        const Word* const texel = request.texture.planes[plane - plane % 6 + face] +
                                  words * static_cast<std::size_t>(y * side + x);
        for (std::size_t word = 0; word < words; ++word)
          corner.words[word].values[lane] = texel[word];
      }
    }
  }
}
