#include "scene/meshes/kernels.hpp"

#include <array>
#include <cstddef>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "scene/meshes/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace touchstone::pipeline::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using FloatTag = hn::CappedTag<float, max_lanes>;
using IntTag = hn::RebindToSigned<FloatTag>;
using ByteTag = hn::Rebind<std::uint8_t, FloatTag>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;
using Mask = hn::Mask<FloatTag>;
constexpr FloatTag d;
constexpr IntTag di;
constexpr ByteTag db;
constexpr std::size_t lanes = hn::MaxLanes(d);

struct Points {
  Floats x;
  Floats y;
  Floats z;
};

struct Colors {
  Floats r;
  Floats g;
  Floats b;
  Floats a;
};

HWY_INLINE Floats all(float value) { return hn::Set(d, value); }

HWY_INLINE Points all(Vec3 v) { return {all(v.x), all(v.y), all(v.z)}; }

template <typename Value>
HWY_INLINE Floats load(const Columns<Value>& columns, std::size_t column, std::size_t i) {
  return hn::LoadU(d, columns.column(column) + i);
}

template <typename Value>
HWY_INLINE Points load_points(const Columns<Value>& columns, std::size_t i) {
  return {load(columns, 0, i), load(columns, 1, i), load(columns, 2, i)};
}

HWY_INLINE Colors load_colors(const Columns<Color>& columns, std::size_t i) {
  return {load(columns, 0, i), load(columns, 1, i), load(columns, 2, i), load(columns, 3, i)};
}

HWY_INLINE Floats dot(const Points& a, const Points& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

// By compare and select: Min and Max treat NaN differently from one CPU to another.
HWY_INLINE Floats at_most(Floats value, Floats most) {
  return hn::IfThenElse(hn::Lt(value, most), value, most);
}

HWY_INLINE Floats at_least(Floats value, Floats least) {
  return hn::IfThenElse(hn::Gt(value, least), value, least);
}

HWY_INLINE Ints choose(Mask mask, int bits, Ints otherwise) {
  return hn::IfThenElse(hn::RebindMask(di, mask), hn::Set(di, bits), otherwise);
}

bool cull(const GroupGeometry& group, const FaceTest& test, std::span<std::uint8_t> kept) {
  const Points eye = all(test.eye);
  const Floats eye_w = all(test.eye_is_direction ? 0.0F : 1.0F);
  const Ints heeded = hn::Set(di, test.heeded);
  const Ints forced = hn::Set(di, test.no_cull ? two_sided_bit : 0);
  const std::size_t count = group.planes.size();
  Ints any = hn::Zero(di);
  for (std::size_t i = 0; i < count; i += lanes) {
    const Ints own = hn::PromoteTo(di, hn::LoadU(db, &group.face_flags[i]));
    const Mask front =
        hn::Le(load(group.planes, 3, i) * eye_w, dot(eye, load_points(group.planes, i)));
    // A face seen from the front is as good as two-sided.
    const Ints flags = (own & heeded) | choose(front, two_sided_bit, forced);
    const auto survives =
        hn::And(hn::Eq(flags, hn::Set(di, two_sided_bit)), hn::FirstN(di, count - i));
    const Ints ones = hn::IfThenElseZero(survives, hn::Set(di, 1));
    hn::StoreU(hn::DemoteTo(db, ones), db, &kept[i]);
    any = any | ones;
  }
  return !hn::AllTrue(di, hn::Eq(any, hn::Zero(di)));
}

void transform(const Columns<Vec3>& points, const Transform& transform, Columns<Vec3>& out) {
  const Mat3 rows = transpose(transform.matrix);
  const Points row_x = all(rows.x);
  const Points row_y = all(rows.y);
  const Points row_z = all(rows.z);
  const Points offset = all(transform.offset);
  out.resize(points.size());
  for (std::size_t i = 0; i < points.size(); i += lanes) {
    const Points p = load_points(points, i);
    hn::StoreU(dot(row_x, p) + offset.x, d, out.column(0) + i);
    hn::StoreU(dot(row_y, p) + offset.y, d, out.column(1) + i);
    hn::StoreU(dot(row_z, p) + offset.z, d, out.column(2) + i);
  }
}

HWY_INLINE Floats divisor(const Projection& view, Floats z) {
  return view.camera().orthographic ? all(view.divisor(0)) : z;
}

void outcodes(const Columns<Vec3>& points, const Projection& view, std::span<Outcode> out) {
  const Sides bounds = view.bounds();
  const Floats near = all(view.camera().near);
  const Ints none = hn::Zero(di);
  for (std::size_t i = 0; i < points.size(); i += lanes) {
    const Points p = load_points(points, i);
    const Floats w = divisor(view, p.z);
    const Ints across = choose(hn::Lt(p.x, all(bounds.left) * w), outside::left,
                               choose(hn::Gt(p.x, all(bounds.right) * w), outside::right, none));
    const Ints down = choose(hn::Lt(p.y, all(bounds.top) * w), outside::top,
                             choose(hn::Gt(p.y, all(bounds.bottom) * w), outside::bottom, none));
    const Ints deep = choose(hn::Gt(p.z, all(view.far())), outside::far, none);
    const Ints code = choose(hn::Lt(p.z, near), outside::near, across | down | deep);
    hn::StoreU(hn::DemoteTo(db, code), db, &out[i]);
  }
}

HWY_INLINE Floats directional_strength(const LocalLight& light, const Points& normal) {
  return at_least(dot(all(light.vector), normal), hn::Zero(d));
}

// The cosine times (1 - r / reach)^2, multiplied out.
HWY_INLINE Floats point_strength(const LocalLight& light, const Points& position,
                                 const Points& normal) {
  const Points source = all(light.vector);
  const Points way{source.x - position.x, source.y - position.y, source.z - position.z};
  const Floats squared = dot(way, way);
  const Floats facing = dot(way, normal);
  const Floats squared_reach = all(light.reach * light.reach);
  const Mask reached = hn::And(hn::Lt(squared, squared_reach), hn::Gt(facing, hn::Zero(d)));
  if (hn::AllFalse(d, reached)) return hn::Zero(d);
  const Floats r = hn::Sqrt(squared);
  const Floats falloff = all(1) / r + r / squared_reach - all(2 / light.reach);
  return hn::IfThenElseZero(reached, falloff * facing * all(light.intensity));
}

void light(const LightInputs& inputs, const Lighting& lighting, Columns<Color>& out) {
  const Color base = lighting.base;
  const Floats scale = all(lighting.scale);
  out.resize(inputs.positions.size());
  for (std::size_t i = 0; i < inputs.positions.size(); i += lanes) {
    Colors sum{all(base.r), all(base.g), all(base.b), all(base.a)};
    for (const Columns<Color>* colors : inputs.added) {
      const Colors more = load_colors(*colors, i);
      sum = {sum.r + more.r, sum.g + more.g, sum.b + more.b, sum.a + more.a};
    }
    const Points normal = load_points(inputs.normals, i);
    const Points unscaled = load_points(inputs.positions, i);
    const Points position{unscaled.x * scale, unscaled.y * scale, unscaled.z * scale};
    for (const LocalLight& source : lighting.lights) {
      const Floats k = source.is_point ? point_strength(source, position, normal)
                                       : directional_strength(source, normal);
      sum.r = sum.r + k * all(source.color.r);
      sum.g = sum.g + k * all(source.color.g);
      sum.b = sum.b + k * all(source.color.b);
    }
    if (lighting.capped) {
      const Floats one = all(1);
      sum = {at_most(sum.r, one), at_most(sum.g, one), at_most(sum.b, one), at_most(sum.a, one)};
    }
    hn::StoreU(sum.r, d, out.column(0) + i);
    hn::StoreU(sum.g, d, out.column(1) + i);
    hn::StoreU(sum.b, d, out.column(2) + i);
    hn::StoreU(sum.a, d, out.column(3) + i);
  }
}

HWY_INLINE Ints to_byte(Floats channel) {
  const Floats level = at_most(at_least(channel, hn::Zero(d)), all(1)) * all(255);
  return hn::BitCast(di, level + all(rounding_bias)) & hn::Set(di, 0xFF);
}

HWY_INLINE Floats pack(const Colors& c) {
  return hn::BitCast(d, hn::ShiftLeft<24>(to_byte(c.a)) | hn::ShiftLeft<16>(to_byte(c.r)) |
                            hn::ShiftLeft<8>(to_byte(c.g)) | to_byte(c.b));
}

HWY_INLINE Floats within(Floats coordinate, float least, float most) {
  const Mask inside = hn::Ge(coordinate, all(least + edge_reach));
  return at_most(hn::IfThenElse(inside, coordinate, all(least)), all(most));
}

// Interleaving field k with field k + 4, and then the four results, puts all eight in order.
HWY_INLINE void store_vertices(const std::array<Floats, 8>& fields, Vertex* out) {
  HWY_ALIGN std::array<std::array<float, 2 * lanes>, 4> pairs;
  for (std::size_t k = 0; k < pairs.size(); ++k) {
    hn::StoreInterleaved2(fields[k], fields[k + 4], d, pairs[k].data());
  }
  for (const std::size_t half : {std::size_t{0}, lanes}) {
    hn::StoreInterleaved4(hn::Load(d, &pairs[0][half]), hn::Load(d, &pairs[1][half]),
                          hn::Load(d, &pairs[2][half]), hn::Load(d, &pairs[3][half]), d,
                          reinterpret_cast<float*>(out) + 4 * half);
  }
}

void project(const VertexInputs& inputs, const Projection& view, std::span<Vertex> out) {
  const Floats near = all(view.camera().near);
  const Floats far = all(view.far());
  const bool orthographic = view.camera().orthographic.has_value();
  const Floats to_rhw = all(rhw_scale(view));
  const Floats depth_scale = all(view.depth_scale());
  const Floats specular = hn::BitCast(d, hn::Set(di, static_cast<int>(Vertex{}.specular)));
  const Vec2 scale = view.scale();
  const Vec2 center = view.center();
  const Sides edges = view.edges();
  for (std::size_t i = 0; i < inputs.positions.size(); i += lanes) {
    const Points p = load_points(inputs.positions, i);
    const Floats z = at_least(p.z, near);
    const Floats w = all(1) / divisor(view, z);
    const Floats depth = orthographic ? at_least(far - z, hn::Zero(d)) : hn::Sqrt(w);
    store_vertices({within(all(scale.x) * (p.x * w) + all(center.x), edges.left, edges.right),
                    within(all(scale.y) * (p.y * w) + all(center.y), edges.top, edges.bottom),
                    depth * depth_scale, to_rhw * w, pack(load_colors(inputs.colors, i)), specular,
                    load(inputs.uv, 0, i), load(inputs.uv, 1, i)},
                   &out[i]);
  }
}

Kernels kernels() { return {cull, transform, outcodes, light, project}; }

}  // namespace
}  // namespace touchstone::pipeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace touchstone::pipeline {

Kernels kernels_for(SimdTarget target) { return TOUCHSTONE_SIMD_VERSIONS(kernels)[target](); }

}  // namespace touchstone::pipeline
#endif
