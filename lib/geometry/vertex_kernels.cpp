#include "geometry/vertex_kernels.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

#include "core/hints.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "geometry/vertex_kernels.cpp"
#include <hwy/foreach_target.h>  // Must come before the other Highway headers.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace touchstone::geometry::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using program::Word;

constexpr hn::ScalableTag<float> df;
constexpr hn::ScalableTag<double> dd;
constexpr hn::ScalableTag<std::int32_t> di;
constexpr hn::ScalableTag<Word> du;
constexpr hn::Half<hn::ScalableTag<float>> dh;
constexpr std::size_t lanes = hn::MaxLanes(df);

using Floats = hn::Vec<decltype(df)>;
using Doubles = hn::Vec<decltype(dd)>;
using Words = hn::Vec<decltype(du)>;
using Four = std::array<Floats, 4>;
using FourDoubles = std::array<Doubles, 4>;

#include "core/transpose-inl.hpp"

HWY_INLINE Floats load(Column column, std::size_t at, float absent = 0) {
  return column != nullptr ? hn::BitCast(df, hn::LoadU(du, column + at)) : hn::Set(df, absent);
}

HWY_INLINE Four load_four(const Column* columns, std::size_t at) {
  return {load(columns[0], at), load(columns[1], at), load(columns[2], at), load(columns[3], at)};
}

/// Each lane's four words go `stride` bytes after those of the lane before.
HWY_INLINE void store_rows(const Four& words, void* first, std::size_t stride) {
  HWY_ALIGN std::array<float, 4 * lanes> rows;
  hn::StoreInterleaved4(words[0], words[1], words[2], words[3], df, rows.data());
#pragma GCC unroll 16
  for (std::size_t lane = 0; lane < lanes; ++lane) {
    std::memcpy(static_cast<std::byte*>(first) + lane * stride, &rows[4 * lane], 4 * sizeof(float));
  }
}

std::size_t fetch(const std::uint8_t* bytes, std::size_t stride,
                  std::span<const std::uint32_t> elements, std::uint32_t limit,
                  const std::array<Word*, 4>& columns) {
  std::size_t at = 0;
  for (; at < elements.size(); at += lanes) {
    if (!hn::AllTrue(du, hn::LoadU(du, &elements[at]) < hn::Set(du, limit))) break;
    const auto words = load_transposed(
        [&](int lane) TOUCHSTONE_INLINED { return bytes + elements[at + lane] * stride; });
#pragma GCC unroll 4
    for (std::size_t i = 0; i < 4; ++i) {
      if (columns[i] != nullptr) hn::StoreU(hn::BitCast(du, words[i]), du, columns[i] + at);
    }
  }
  return at;
}

void interleave(std::span<const Column> columns, std::size_t count, float* rows) {
  const std::size_t each = columns.size();
  for (std::size_t at = 0; at < count; at += lanes, rows += lanes * each) {
    const auto column = [&](std::size_t i) TOUCHSTONE_INLINED { return load(columns[i], at); };
    if (each == 1) hn::StoreU(column(0), df, rows);
    if (each == 2) hn::StoreInterleaved2(column(0), column(1), df, rows);
    if (each == 3) hn::StoreInterleaved3(column(0), column(1), column(2), df, rows);
    for (std::size_t done = 0; done < each && each >= 4; done += 4) {
      const std::size_t first = std::min(done, each - 4);  // The last four may overlap.
      store_rows(load_four(&columns[first], at), rows + first, each * sizeof(float));
    }
  }
}

HWY_INLINE hn::Vec<decltype(dh)> to_floats(Doubles values) {
#if HWY_TARGET == HWY_EMU128
  // Highway's own gives the largest float in place of infinity.
  hn::Vec<decltype(dh)> floats;
  for (std::size_t i = 0; i < lanes / 2; ++i) floats.raw[i] = static_cast<float>(values.raw[i]);
  return floats;
#else
  return hn::DemoteTo(dh, values);
#endif
}

HWY_INLINE Floats to_floats(Doubles lower, Doubles upper) {
  return hn::Combine(df, to_floats(upper), to_floats(lower));
}

/// The lower half of the lanes, and the upper.
HWY_INLINE std::array<FourDoubles, 2> to_doubles(const Four& values) {
  std::array<FourDoubles, 2> halves;
#pragma GCC unroll 4
  for (std::size_t i = 0; i < 4; ++i) {
    halves[0][i] = hn::PromoteTo(dd, hn::LowerHalf(dh, values[i]));
    halves[1][i] = hn::PromoteTo(dd, hn::UpperHalf(dh, values[i]));
  }
  return halves;
}

/// x, y, z and rhw.
HWY_INLINE FourDoubles on_screen(const ViewVolume& volume, const FourDoubles& position) {
  const auto place = [&](std::size_t axis) TOUCHSTONE_INLINED {
    return hn::Set(dd, volume.center()[axis]) +
           hn::Set(dd, volume.scale()[axis]) * (position[axis] / position[3]);
  };
  return {place(0), place(1), place(2),
          hn::Min(hn::Set(dd, 1) / position[3], hn::Set(dd, 0x1p100))};
}

/// The sum of the bits of the planes that each lane lies outside.
HWY_INLINE Doubles outside_planes(std::span<const HalfSpace<4>> planes, const FourDoubles& at) {
  Doubles bits = hn::Zero(dd);
  double bit = 1;
  for (const HalfSpace<4>& plane : planes) {
    // In the order of HalfSpace::distance, with which the clipper must find the same.
    const auto term = [&](std::size_t i)
                          TOUCHSTONE_INLINED { return hn::Set(dd, plane.normal[i]) * at[i]; };
    const Doubles distance = term(0) + term(1) + term(2) + term(3);
    bits = bits + hn::IfThenElseZero(distance < hn::Zero(dd), hn::Set(dd, bit));
    bit *= 2;
  }
  return bits;
}

HWY_INLINE Words bit_if(hn::Mask<decltype(df)> is, Outside bit) {
  return hn::IfThenElseZero(hn::RebindMask(du, is), hn::Set(du, bit));
}

/// Stores a vector of vertices, and returns `bits` with all else that they lie outside.
HWY_INLINE Words project(const ViewVolume& volume, Four position, const Four& members, Words bits,
                         const Projected& to) {
  auto& [x, y, z, w] = position;
  hn::StoreInterleaved4(x, y, z, w, df, to.positions->data());
  const auto finite =
      hn::And(hn::And(hn::IsFinite(x), hn::IsFinite(y)), hn::And(hn::IsFinite(z), hn::IsFinite(w)));
  const Words sides = bit_if(x < hn::Neg(w), outside::left) | bit_if(x > w, outside::right) |
                      bit_if(y < hn::Neg(w), outside::bottom) | bit_if(y > w, outside::top);
  std::span<const HalfSpace<4>> planes = volume.planes();
  // What lies within the viewport lies within its guard band.
  if (hn::AllTrue(du, sides == hn::Zero(du))) planes = planes.first(planes.size() - 4);
  std::array<FourDoubles, 2> halves = to_doubles(position);
  const Floats cut =
      to_floats(outside_planes(planes, halves[0]), outside_planes(planes, halves[1]));
  bits = bits | sides | hn::BitCast(du, hn::ConvertTo(di, cut)) |
         bit_if(w <= hn::Zero(df), outside::at_eye) | bit_if(hn::Not(finite), outside::not_finite);
  hn::StoreU(bits, du, to.outside);

  const auto has_place = hn::And(finite, w > hn::Zero(df));
  if (!hn::AllTrue(df, has_place)) {
    halves = to_doubles({hn::IfThenElseZero(has_place, x), hn::IfThenElseZero(has_place, y),
                         hn::IfThenElseZero(has_place, z),
                         hn::IfThenElse(has_place, w, hn::Set(df, 1))});
  }
  const FourDoubles lower = on_screen(volume, halves[0]);
  const FourDoubles upper = on_screen(volume, halves[1]);
  store_rows({to_floats(lower[0], upper[0]), to_floats(lower[1], upper[1]),
              to_floats(lower[2], upper[2]), to_floats(lower[3], upper[3])},
             &to.vertices->x, sizeof(Vertex));
  store_rows(members, &to.vertices->color, sizeof(Vertex));
  return bits;
}

/// Calls `project_at` for each vector, and joins what it returns for the first `count` lanes.
template <typename ProjectAt>
HWY_INLINE Outside project_all(std::size_t count, const ProjectAt& project_at) {
  Words any = hn::Zero(du);
  for (std::size_t at = 0; at < count; at += lanes) {
    any = any | hn::IfThenElseZero(hn::FirstN(du, std::min(lanes, count - at)), project_at(at));
  }
  HWY_ALIGN std::array<Outside, lanes> each;
  hn::Store(any, du, each.data());
  Outside joined = 0;
  for (const Outside bits : each) joined |= bits;
  return joined;
}

/// The bits of a color, whose red, green and blue are `absent` unless they are given.
HWY_INLINE Floats to_argb(const std::array<Column, 4>& channels, std::size_t at, float absent) {
  const auto byte = [&](std::size_t i) TOUCHSTONE_INLINED {
    const Floats given = load(channels[i], at, i == 3 ? 1 : absent);
    const Floats inside = hn::Min(hn::IfThenElseZero(given > hn::Zero(df), given), hn::Set(df, 1));
    return hn::BitCast(du, inside * hn::Set(df, 255) + hn::Set(df, 0x1.8p23F)) & hn::Set(du, 255);
  };
  return hn::BitCast(df, hn::ShiftLeft<24>(byte(3)) | hn::ShiftLeft<16>(byte(0)) |
                             hn::ShiftLeft<8>(byte(1)) | byte(2));
}

Outside project_shaded(const ViewVolume& volume, const ShadedColumns& columns, std::size_t count,
                       const Projected& to) {
  return project_all(count, [&](std::size_t at) TOUCHSTONE_INLINED {
    Words bits = hn::Zero(du);
    for (std::size_t i = 0; i < max_clip_planes; ++i) {
      if (columns.clip_distances[i] == nullptr) continue;
      const Floats distance = load(columns.clip_distances[i], at);
      bits = bits | bit_if(hn::And(hn::IsFinite(distance), distance < hn::Zero(df)),
                           outside::first_distance << i);
    }
    return project(volume, load_four(columns.position.data(), at),
                   {to_argb(columns.color, at, 1), to_argb(columns.specular, at, 0),
                    load(columns.uv[0], at), load(columns.uv[1], at)},
                   bits, to.from(at));
  });
}

Outside project_given(const ViewVolume& volume, std::span<const ClipVertex> vertices,
                      const Projected& to) {
  return project_all(vertices.size(), [&](std::size_t at) TOUCHSTONE_INLINED {
    const auto four_at = [&](std::size_t offset) TOUCHSTONE_INLINED {
      const auto words = load_transposed([&](int lane) TOUCHSTONE_INLINED {
        const ClipVertex& vertex = vertices[std::min(at + lane, vertices.size() - 1)];
        return reinterpret_cast<const std::byte*>(&vertex) + offset;
      });
      return Four{hn::BitCast(df, words[0]), hn::BitCast(df, words[1]), hn::BitCast(df, words[2]),
                  hn::BitCast(df, words[3])};
    };
    return project(volume, four_at(0), four_at(offsetof(ClipVertex, color)), hn::Zero(du),
                   to.from(at));
  });
}

void project_corner(const ViewVolume& volume, const Homogeneous& position, Vertex& vertex) {
  const FourDoubles place = on_screen(volume, {hn::Set(dd, position[0]), hn::Set(dd, position[1]),
                                               hn::Set(dd, position[2]), hn::Set(dd, position[3])});
  vertex.x = static_cast<float>(hn::GetLane(place[0]));
  vertex.y = static_cast<float>(hn::GetLane(place[1]));
  vertex.z = static_cast<float>(hn::GetLane(place[2]));
  vertex.rhw = static_cast<float>(hn::GetLane(place[3]));
}

void rebase(std::span<const std::uint32_t> indices, std::uint32_t lowest, std::uint32_t* to) {
  std::size_t at = 0;
  for (; at + lanes <= indices.size(); at += lanes) {
    hn::StoreU(hn::LoadU(du, &indices[at]) - hn::Set(du, lowest), du, to + at);
  }
  for (; at < indices.size(); ++at) to[at] = indices[at] - lowest;
}

const VertexKernels& kernels() {
  static constexpr VertexKernels all{fetch,         interleave,     project_shaded,
                                     project_given, project_corner, rebase};
  return all;
}

}  // namespace
}  // namespace touchstone::geometry::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::geometry {

const VertexKernels& vertex_kernels(SimdTarget target) {
  return TOUCHSTONE_SIMD_VERSIONS(kernels)[target]();
}

}  // namespace touchstone::geometry
#endif
