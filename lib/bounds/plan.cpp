#include "bounds/plan.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "bounds/shape.hpp"
#include "core/resolved_state.hpp"
#include "core/state_tables.hpp"

namespace touchstone::bounds {
namespace {

int tiles_along(int side) { return (side + tile_side - 1) / tile_side; }

const Profile& checked(const Profile& profile) {
  check_profile(profile);
  return profile;
}

void swap_red_and_blue(std::array<std::uint32_t, 3>& colors) {
  for (std::uint32_t& argb : colors) {
    Rgba8 color = from_argb(argb);
    std::swap(color.r, color.b);
    argb = to_argb(color);
  }
}

void apply(const Curve& curve, Tile& tile) {
  for (int slot = 0; slot < tile_pixels; ++slot) {
    if (!tile.wanted[slot / block_pixels]) continue;
    Alternatives mapped;
    for (const PixelBounds& range : tile.alternatives(slot)) {
      mapped.add({Curve::map(curve.down, range.low), Curve::map(curve.up, range.high)});
    }
    tile.set(slot, mapped);
  }
}

}  // namespace

std::int32_t written_channels(const Command& command) {
  if (const auto* draw = std::get_if<Draw>(&command)) return written_bits(draw->state.color_mask);
  const auto* clear = std::get_if<Clear>(&command);
  return clear != nullptr && clear->color ? written_bits({.a = true}) : 0;
}

std::int32_t replaced_channels(const Command& command) {
  const auto* draw = std::get_if<Draw>(&command);
  if (draw == nullptr) return written_channels(command);
  const ResolvedState state(draw->state, true);
  const bool color = state.color_blend == blend::off && !draw->state.logic_op;
  const bool alpha = state.alpha_blend == blend::off && !draw->state.logic_op;
  return written_channels(command) & written_bits({color, color, color, alpha});
}

Plan::Plan(const Frame& frame, const Profile& profile, ThreadPool& pool, double slack,
           SimdTarget simd)
    : frame_(frame),
      profile_(checked(profile)),
      tolerances_(profile),
      kernel_(kernel_for(simd)),
      tiles_{tiles_along(frame.size().width), tiles_along(frame.size().height)},
      writes_alpha_(std::ranges::any_of(frame.commands(), touchstone::writes_alpha)),
      bins_(std::make_shared<Bins>(frame, outliner(FillRule::top_left), slack, kernel_, pool)),
      textures_(std::make_shared<Textures>(frame, profile)) {}

Plan Plan::deviating(const Deviation& deviation, std::shared_ptr<const Textures> textures) const {
  Plan plan = *this;
  plan.deviation_ = deviation;
  plan.textures_ = std::move(textures);
  return plan;
}

std::span<const FillRule> Plan::fill_rules() const {
  static constexpr std::array both{FillRule::top_left, FillRule::bottom_left};
  if (profile_.fill_rule == FillRule::either) return both;
  return {&profile_.fill_rule, 1};
}

std::string Plan::name_of(std::size_t command) const {
  const auto* draw = std::get_if<Draw>(&frame_.commands()[command]);
  return draw != nullptr ? draw->name : "";
}

std::size_t Plan::tile_at(int x, int y) const {
  return Size{tiles_.width, y / tile_side}.area() + x / tile_side;
}

Box Plan::tile_box(std::size_t index) const {
  const int x = static_cast<int>(index) % tiles_.width * tile_side;
  const int y = static_cast<int>(index) / tiles_.width * tile_side;
  return clip_box(frame_.size(), Rect{x, y, tile_side, tile_side});
}

template <typename Stage>
Sampler Plan::sampler_for(const Stage* stage) const {
  if (stage == nullptr || !stage->texture) return {tolerances_};
  const Texels texels = textures_->texels_of(*stage->texture);
  return {tolerances_, texels.levels, texels.block_errors, stage->filter, stage->address};
}

void Plan::work_out(Tile& tile, FillRule rule, const Observer& observer) const {
  tile.fill_color(tile.box, opaque_black);
  tile.fill_depth(tile.box, cleared_depth(0, profile_));
  tile.depends_on_fill_rule = false;
  const Outliner outlines = outliner(rule);
  std::optional<std::size_t> current;
  const auto move_on = [&](std::optional<std::size_t> next) {
    if (next == current || !observer.after_command) return;
    if (current) observer.after_command(*current);
    tile.touched = tile.covered = {};
    current = next;
  };
  bins_->for_each_reaching(tile.box, [&](const StepGroup& group, std::uint64_t steps) {
    move_on(group.command);
    if (std::holds_alternative<Draw>(frame_.commands()[group.command])) {
      draw(group, steps, outlines, tile, observer);
    } else {
      clear(group[0], tile, observer);
    }
  });
  move_on(std::nullopt);
  if (deviation_.curve != nullptr) apply(*deviation_.curve, tile);
}

void Plan::clear(const Step& step, Tile& tile, const Observer& observer) const {
  const auto& clear = std::get<Clear>(frame_.commands()[step.command]);
  const Box box = intersect(tile.box, clip_box(frame_.size(), clear.rect));
  if (observer.before_step) observer.before_step(step);
  if (clear.color) tile.fill_color(box, *clear.color);
  if (clear.depth) tile.fill_depth(box, cleared_depth(*clear.depth, profile_));
}

void Plan::draw(const StepGroup& group, std::uint64_t steps, const Outliner& outliner, Tile& tile,
                const Observer& observer) const {
  const auto& draw = std::get<Draw>(frame_.commands()[group.command]);
  const State& state = draw.state;
  const DrawSetup setup{state, tolerances_, sampler_for(&state),
                        sampler_for(state.stage2 ? &*state.stage2 : nullptr),
                        written_bits(state.color_mask)};
  const Box clip = intersect(tile.box, clip_box(frame_.size(), state.scissor));
  const bool uses_depth = state.depth_write || state.depth_test != Compare::always;
  const bool wants_all = tile.wanted.all();
  std::array<Shape, StepGroup::capacity> shapes;
  std::size_t count = 0;
  for_each_bit(steps, [&](int i) {
    const Step step = group[i];
    if (!wants_all && !tile.wants_any(outliner.rough_box(draw, step.primitive))) return;
    const std::optional<Outline> outline = outliner.outline(draw, step.primitive);
    if (!outline) return;
    if (!tile.depends_on_fill_rule) {
      tile.depends_on_fill_rule = depends_on_fill_rule(*outline, clip);
    }
    Shape& shape = shapes[count];
    if (!set_coverage(shape, *outline, clip, profile_)) return;
    set_attributes(shape, *outline, state, frame_.size(), profile_);
    if (deviation_.swaps_vertex_red_and_blue) {
      swap_red_and_blue(shape.color);
      swap_red_and_blue(shape.specular);
    }
    shape.number = step.number;
    shape.depth_key = uses_depth ? depth_key(draw, step.primitive) : no_depth_key;
    if (observer.before_step) {
      observer.before_step(step);
      kernel_.draw({&shape, 1}, setup, tile);
    } else {
      ++count;
    }
  });
  kernel_.draw({shapes.data(), count}, setup, tile);
}

PixelBounds Plan::reported(PixelBounds bounds) const {
  if (!writes_alpha_) {
    bounds.low.a = 0;
    bounds.high.a = 255;
  }
  return bounds;
}

PixelBounds Plan::nearest(const Alternatives& alternatives, Rgba8 found) const {
  if (!writes_alpha_) found.a = opaque_black.a;
  return reported(alternatives.nearest(found));
}

TileWorkers::TileWorkers(int threads) : pool_(threads), tiles_(pool_.threads()) {}

void TileWorkers::for_each(std::size_t count, const Task& task) {
  pool_.for_each(count, [&](std::size_t index, int worker) {
    if (!tiles_[worker]) tiles_[worker] = std::make_unique<Tile>();
    task(index, *tiles_[worker]);
  });
}

}  // namespace touchstone::bounds
