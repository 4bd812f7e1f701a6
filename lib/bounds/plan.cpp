#include "bounds/plan.hpp"

#include <algorithm>
#include <utility>

#include "bounds/earlier_passes.hpp"
#include "core/resolved_state.hpp"
#include "core/state_tables.hpp"

namespace touchstone::bounds {
namespace {

const Profile& checked(const Profile& profile) {
  check_profile(profile);
  return profile;
}

// Whether the passes that draw to `shown` can leave a pixel of it anything but opaque.
bool shows_alpha(const Frame& frame, const TextureRef& shown) {
  const bool is_written = std::ranges::any_of(frame.commands(), writes_alpha);
  const auto brings_it = [&](const Command& command) {
    return writes_alpha(command) || std::holds_alternative<Copy>(command);
  };
  return is_written && std::ranges::any_of(frame.passes(), [&](const FramePass& each) {
           return draws_to(each.pass, *shown) && std::ranges::any_of(each.commands, brings_it);
         });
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

bool draws_to(const RenderPass& pass, const Texture& target) {
  bool found = false;
  for_each_target(pass, [&](const TextureRef& each) { found |= each.get() == &target; });
  return found;
}

std::size_t pass_index_of(const Frame& frame, std::size_t command) {
  const std::span<const FramePass> passes = frame.passes();
  return std::ranges::upper_bound(passes, command, {}, &FramePass::first) - passes.begin() - 1;
}

std::int32_t written_channels(const Command& command) {
  const auto all_if = [](bool writes) { return writes ? written_bits({.a = true}) : 0; };
  return visit(
      command, [](const Draw& draw) { return written_bits(draw.state.color_mask); },
      [&](const Clear& clear) { return all_if(clear.color.has_value()); },
      [&](const Copy& copy) { return all_if(copied_planes(copy).color); },
      [](const OverlayMark&) { return 0; }, [](const RenderPass&) { return 0; });
}

std::int32_t replaced_channels(const Command& command) {
  const auto* draw = std::get_if<Draw>(&command);
  if (draw == nullptr) return written_channels(command);
  const ResolvedState state(draw->state, true);
  const bool color = state.color_blend == blend::off && !draw->state.logic_op;
  const bool alpha = state.alpha_blend == blend::off && !draw->state.logic_op;
  return written_channels(command) & written_bits({color, color, color, alpha});
}

Plan::Plan(const Frame& frame, const Profile& profile, ThreadPool& pool, const PlanOptions& options)
    : frame_(frame),
      shown_(options.shown ? options.shown : frame.main_pass().color),
      gpu_(frame, checked(profile), options.simd),
      grid_(shown_->size()),
      writes_alpha_(shows_alpha(frame, shown_)) {
  PassPlans plans = plan_passes(frame, *shown_, gpu_, pool);
  passes_ = std::make_shared<std::vector<PassPlan>>(std::move(plans.shown));
  earlier_passes_ = std::make_shared<std::deque<PassPlan>>(std::move(plans.earlier));
}

Plan Plan::with_slack(double slack, ThreadPool& pool) const {
  std::vector<PassPlan> passes = *passes_;
  for (PassPlan& pass : passes) pass.allow_shift(slack, gpu_, pool);
  Plan plan = *this;
  plan.passes_ = std::make_shared<std::vector<PassPlan>>(std::move(passes));
  return plan;
}

Plan Plan::deviating(const Deviation& deviation, std::shared_ptr<const Textures> textures) const {
  Plan plan = *this;
  plan.gpu_.deviation = deviation;
  plan.gpu_.textures = std::move(textures);
  return plan;
}

std::string Plan::name_of(std::size_t command) const {
  return visit(
      frame_.commands()[command], [](const OverlayMark&) { return std::string(); },
      [](const Draw& draw) { return draw.name; }, [](const Clear& clear) { return clear.name; },
      [](const Copy& copy) { return copy.name; }, [](const RenderPass& pass) { return pass.name; });
}

std::optional<EarlierPass> Plan::earlier_pass_of(std::size_t command) const {
  const std::size_t index = pass_index_of(frame_, command);
  const RenderPass& pass = frame_.passes()[index].pass;
  if (draws_to(pass, *shown_)) return {};
  return EarlierPass{index, pass.name};
}

void Plan::work_out(Tile& tile, FillRule rule, const Observer& observer) const {
  tile.depends_on_fill_rule = false;
  Liberties open = 0;
  // Only a target like the picture can hold several results at once.
  if (is_like_picture(*shown_)) {
    for (const PassPlan& pass : passes()) open |= pass.liberties_at(tile.box);
  }
  for_each_subset(open, [&](Liberties taken) {
    for (const PassPlan& pass : passes()) {
      taken == 0 ? pass.work_out(gpu_, rule, tile, observer)
                 : pass.work_out(gpu_, rule, tile, {}, taken);
    }
    if (taken != open) tile.include_kept();
    if (taken != 0) tile.keep_colors();
  });
  if (gpu_.deviation.curve != nullptr) apply(*gpu_.deviation.curve, tile);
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
