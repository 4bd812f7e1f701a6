#include "scene/objects/stars.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "scene/view.hpp"

namespace touchstone::pipeline {
namespace {

// In view units.
struct Streak {
  Vec2 head;
  Vec2 tail;

  static Streak between(Vec3 now, Vec3 before) {
    return {{now.x / now.z, now.y / now.z}, {before.x / before.z, before.y / before.z}};
  }

  // Returns what its brightness is divided by: the longer, the dimmer.
  float shorten(float shortness) {
    constexpr float longest = 0.1F;
    const float length = std::abs(tail.y - head.y) + std::abs(tail.x - head.x);
    if (length > longest) tail = mix(head, tail, longest / (length * shortness));
    return std::min(length, longest) * 100 + 1;
  }

  // Returns whether any of it is left.
  bool trim(const Sides& bounds) {
    return trim(&Vec2::x, bounds.left, -1) && trim(&Vec2::x, bounds.right, 1) &&
           trim(&Vec2::y, bounds.top, -1) && trim(&Vec2::y, bounds.bottom, 1);
  }

  bool trim(float Vec2::*axis, float bound, float outward) {
    const bool head_beyond = head.*axis * outward > bound * outward;
    const bool tail_beyond = tail.*axis * outward > bound * outward;
    if (head_beyond == tail_beyond) return !head_beyond;
    Vec2& outer = head_beyond ? head : tail;
    const Vec2 inner = head_beyond ? tail : head;
    outer = mix(outer, inner, (bound - outer.*axis) / (inner.*axis - outer.*axis));
    outer.*axis = bound;
    return true;
  }
};

// In pixels.
struct SeenStar {
  Vec2 head;
  Vec2 tail;
  Rgb color;
  bool is_line;  // It is longer than a pixel of the finished picture.
};

SeenStar seen_star(const Stage& stage, const Streak& streak, Rgb color) {
  const Vec2 head = to_screen(stage.view, streak.head);
  const Vec2 tail = to_screen(stage.view, streak.tail);
  const auto pixel = static_cast<float>(stage.scene.supersample);
  return {head, tail, color, dot(tail - head, tail - head) > pixel * pixel};
}

std::vector<SeenStar> sky_stars(const MovingField& moving, const Stage& stage) {
  const float facing = moving.now.orientation.z.z;
  if (std::abs(facing) < 0.6) return {};
  const float sign = facing < 0 ? -1 : 1;
  std::vector<SeenStar> seen;
  for (const Star& star : moving.field->stars) {
    const Vec3 now = moving.now.orientation * star.position;
    const Vec3 before = moving.before.orientation * star.position;
    const double ahead = sign * now.z;
    const double was_ahead = sign * before.z;
    if (std::min(ahead, was_ahead) < 0.6 || std::max(ahead, was_ahead) < 0.7) continue;
    Streak streak = Streak::between(now, before);
    const float brightness = 1 / streak.shorten(1);
    if (streak.trim(stage.view.bounds()))
      seen.push_back(seen_star(stage, streak, star.color * brightness));
  }
  return seen;
}

// Worked out in hundredths of the camera's `near`.
std::vector<SeenStar> dust_motes(const MovingField& moving, const Stage& stage) {
  constexpr float near = 100;
  const StarField& field = *moving.field;
  const float dust_unit = stage.view.camera().near / near;
  const Vec3 offset = moving.now.offset / dust_unit;
  const Vec3 last_offset = moving.before.offset / dust_unit;
  const auto side = static_cast<float>(field.dust_mask);
  const float half = std::floor(side / 2);
  const auto wrap = [mask = field.dust_mask](Vec3 v) {
    return Vec3{wrap_dust(v.x, mask), wrap_dust(v.y, mask), wrap_dust(v.z, mask)};
  };
  const auto to_divide = [&](Vec3 v) {
    if (stage.view.camera().orthographic) v.z = stage.view.divisor(v.z) / dust_unit;
    return v;
  };
  std::vector<SeenStar> seen;
  for (const Star& mote : field.stars) {
    const Vec3 place = wrap(offset + mote.position);
    const Vec3 last_place = wrap(last_offset + mote.position);
    const Vec3 step = place - last_place;
    if (std::max({std::abs(step.x), std::abs(step.y), std::abs(step.z)}) > half) continue;
    const Vec3 now = moving.now.orientation * place;
    const Vec3 before = moving.before.orientation * last_place;
    if (now.z < near || before.z < near) continue;
    Streak streak = Streak::between(to_divide(now), to_divide(before));
    if (!streak.trim(stage.view.bounds())) continue;
    const float dimming = streak.shorten(field.short_streaks ? 4 : 1);
    const float brightness = (0.25F - dot(now, now) / (side * side)) * 16 / dimming;
    seen.push_back(seen_star(stage, streak, mote.color * std::clamp(brightness, 0.0F, 1.0F)));
  }
  return seen;
}

std::vector<IndexRun> runs_of(std::span<const SeenStar> stars) {
  std::vector<IndexRun> runs;
  std::uint32_t count = 0;
  for (const SeenStar& star : stars) {
    const Primitive primitive = star.is_line ? Primitive::lines : Primitive::points;
    if (runs.empty() || runs.back().primitive != primitive)
      runs.push_back({count, 0, primitive, 0});
    const std::uint32_t ends = star.is_line ? 2 : 1;
    runs.back().count += ends;
    count += ends;
  }
  return runs;
}

void write_vertices(std::span<const SeenStar> stars, const Pass& pass, std::span<Vertex> out) {
  std::size_t count = 0;
  const auto add = [&](Vec2 pixel, Rgb color) {
    out[count++] = {.x = pixel.x,
                    .y = pixel.y,
                    .rhw = 0,
                    .color = pack((pass.lit ? with_alpha(color, 0) : white) * pass.tint)};
  };
  for (const SeenStar& star : stars) {
    add(star.head, star.color);
    if (star.is_line) add(star.tail, star.color * 0.5F);
  }
}

}  // namespace

MovingField advance(StarField& field, const Camera& camera) {
  const StarField::Seen now{to_camera(camera, field.orientation), field.position - camera.position};
  const MovingField moving{&field, now, field.seen.value_or(now)};
  field.seen = now;
  return moving;
}

float wrap_dust(float coordinate, std::uint32_t mask) {
  // Every larger float is a multiple of the cube's side.
  const float bounded = std::abs(coordinate) < 0x1p60F ? coordinate : 0;
  const auto whole = static_cast<std::int64_t>(std::round(bounded));
  const std::int64_t wrapped = (whole & mask) - mask / 2;
  return static_cast<float>(wrapped);
}

std::optional<DrawBatch> star_batch(const MovingField& moving, const Stage& stage, Arena& arena) {
  const StarField& field = *moving.field;
  const Material& material = field.material;
  std::vector<SeenStar> stars =
      field.kind == StarKind::sky ? sky_stars(moving, stage) : dust_motes(moving, stage);
  if (stars.empty()) return std::nullopt;
  // Adding gives the same bytes in any order, so two draws will do.
  if (material.first.blend == blend::add && !material.second) {
    std::stable_partition(stars.begin(), stars.end(), [](const auto& s) { return s.is_line; });
  }

  std::vector<IndexRun> runs = runs_of(stars);
  const auto indices = arena.allocate<std::uint32_t>(runs.back().first + runs.back().count);
  std::iota(indices.begin(), indices.end(), 0);
  const bool sorted = !is_opaque(material);
  if (sorted) std::ranges::reverse(runs);  // Their keys tie, and then the later comes first.
  DrawBatch batch{
      .indices = arena.share(indices), .runs = arena.copy<IndexRun>(runs), .sorted = sorted};
  for (std::size_t i = 0; i < (sorted ? pass_count(material) : 1); ++i) {
    const auto vertices = arena.allocate<Vertex>(indices.size());
    write_vertices(stars, pass_at(material, i), vertices);
    batch.passes.push_back(stage.start_draw(field.name, pass_at(material, i)));
    batch.passes.back().vertices = arena.share(vertices);
  }
  return batch;
}

}  // namespace touchstone::pipeline
