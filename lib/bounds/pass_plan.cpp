#include "bounds/pass_plan.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <queue>
#include <utility>

#include "bounds/coarse_targets.hpp"
#include "bounds/fills.hpp"
#include "bounds/programs/painter.hpp"
#include "core/commands.hpp"
#include "program/fixed_stages.hpp"

namespace touchstone::bounds {
namespace {

void swap_red_and_blue(std::array<std::uint32_t, 3>& colors) {
  for (std::uint32_t& argb : colors) {
    Rgba8 color = from_argb(argb);
    std::swap(color.r, color.b);
    argb = to_argb(color);
  }
}

// How far from a pixel's center its samples may lie.
double sample_reach(const FramePass& pass) {
  return first_target(pass.pass)->samples() > 1 ? half_pixel : 0;
}

// Within this many pixels of its edges, a smooth polygon covers a pixel in part. A box filter would
// reach a half.
constexpr double smooth_reach = 0.75;
// The samples of a pattern of two lie this far outside the four that we have.
constexpr double other_samples_reach = 1.0 / 16;

Bins make_bins(const FramePass& pass, Way way, std::uint32_t first_number, double slack,
               const GpuModel& gpu, ThreadPool& pool) {
  return {pass,
          way,
          first_number,
          gpu.outliner(pass.size, FillRule::top_left),
          slack + sample_reach(pass) + (way == Way::other ? smooth_reach : 0),
          gpu.kernel,
          pool};
}

// One tile's way through a pass.
class TileWork {
 public:
  explicit TileWork(const PassContext& context)
      : context_(context), outliner_(gpu_.outliner(context.pass.size, context.rule)) {}

  void run(const StepGroup& group, std::uint64_t steps, Way way) {
    const auto announce = [&] {
      if (observer_.before_step) observer_.before_step(group[0]);
    };
    visit(
        context_.pass.commands[group.command - context_.pass.first],
        [&](const Draw& draw) {
          fades_ = way == Way::other && draw.other_way->liberty == Liberty::smooth_polygons;
          const Draw& drawn = way == Way::other ? draw.other_way->draw : draw;
          if (runs_as_program(drawn)) return draw_by_program(drawn, group, steps);
          draw_by_fixed_stages(drawn, group, steps);
        },
        [&](const Clear& clear) {
          announce();
          clear_tile(context_, clear);
        },
        [&](const Copy& copy) {
          announce();
          copy_to_tile(context_, copy);
        },
        [](const OverlayMark&) { unreachable(); }, [](const RenderPass&) { unreachable(); });
    if (has_coarse_target_) coarsen(context_);
  }

 private:
  // The fixed stages' own kernel is quicker, and serves any pass of one sample if they need no
  // color.
  [[nodiscard]] bool runs_as_program(const Draw& draw) const {
    if (draw.program || tile_.samples() > 1) return true;
    const bool shades = sources_.has_first_color() || draw.state.alpha_test;
    if (shades && program::shades_in_floats(context_.pass.pass)) return true;
    return observer_.probes_fixed_stages && reads_a_target(draw);
  }

  // `Stage` is State or Stage2.
  template <typename Stage>
  [[nodiscard]] Sampler sampler_for(const Stage* stage) const {
    if (stage == nullptr || !stage->texture) return {gpu_.tolerances};
    const Texture& texture = *stage->texture;
    Sampler sampler{.tolerances = gpu_.tolerances,
                    .filter = {stage->filter, texture.level_count()},
                    .address = stage->address,
                    .border = stage->border};
    if (texture.is_target()) {
      const TexelRanges& ranges = *sources_.textures.at(&texture);
      sampler.levels = ranges.low();
      sampler.high_levels = ranges.high();
    } else {
      const PictureLevels held = gpu_.textures->levels_of(texture);
      sampler.levels = held.levels;
      sampler.high_levels = held.high_levels;
      sampler.block_errors = held.block_errors;
    }
    sampler.kind = kind_of(sampler);
    return sampler;
  }

  [[nodiscard]] Box clip_of(const Draw& draw) const {
    return intersect(tile_.box, clip_box(context_.pass.size, draw.state.scissor));
  }

  // None if the primitive cannot reach a wanted pixel.
  [[nodiscard]] std::optional<Outline> outline_of(const Draw& draw, const Step& step) const {
    const double reach = (draw.state.centered_samples ? 0 : reach_) + (fades_ ? smooth_reach : 0);
    if (!wants_all_ && !tile_.wants_any(outliner_.rough_box(draw, step.primitive, reach)))
      return {};
    std::optional<Outline> outline = outliner_.outline(draw, step.primitive);
    if (!outline || reach == 0) return outline;
    outline->box = outliner_.rough_box(draw, step.primitive, reach);
    if (fades_) outline->blur(smooth_reach);
    if (has_other_samples_) outline->blur(other_samples_reach);
    return outline;
  }

  // False if the outline cannot cover a pixel of `clip`.
  bool set_cover(Cover& cover, const Outline& outline, const Box& clip) {
    if (!tile_.depends_on_fill_rule) {
      tile_.depends_on_fill_rule = depends_on_fill_rule(outline, clip);
    }
    return set_coverage(cover, outline, clip, context_.profile);
  }

  void set_up(Shape& shape, const Outline& outline, const Draw& draw, const Step& step) const {
    set_attributes(shape, outline, draw, context_.pass.size, context_.profile);
    if (gpu_.deviation.swaps_vertex_red_and_blue) {
      swap_red_and_blue(shape.color);
      swap_red_and_blue(shape.specular);
    }
    shape.fades = fades_;
    shape.number = step.number;
    const bool uses_depth = draw.state.depth_write || draw.state.depth_test != Compare::always;
    shape.depth_key = uses_depth ? depth_key(draw, step.primitive) : no_depth_key;
  }

  void draw_by_fixed_stages(const Draw& draw, const StepGroup& group, std::uint64_t steps) {
    std::optional<State> narrowed;
    if (draw.state.targets != TargetBits{}) narrow_to_target(narrowed.emplace(draw.state), 0);
    const State& state = narrowed ? *narrowed : draw.state;
    const DrawSetup setup{state, ResolvedState(state, sources_.has_first_color()), gpu_.tolerances,
                          sampler_for(&state),
                          sampler_for(state.stage2 ? &*state.stage2 : nullptr)};
    const Box clip = clip_of(draw);
    std::array<Shape, StepGroup::capacity> shapes;
    std::size_t count = 0;
    for_each_bit(steps, [&](int i) {
      Shape& shape = shapes[count];
      const std::optional<Outline> outline = outline_of(draw, group[i]);
      if (!outline || !set_cover(shape, *outline, clip)) return;
      set_up(shape, *outline, draw, group[i]);
      if (observer_.before_step) {
        observer_.before_step(group[i]);
        gpu_.kernel.draw({&shape, 1}, setup, tile_);
      } else {
        ++count;
      }
    });
    gpu_.kernel.draw({shapes.data(), count}, setup, tile_);
  }

  void draw_by_program(const Draw& draw, const StepGroup& group, std::uint64_t steps) {
    const Box clip = clip_of(draw);
    const std::span<const SampleOffset> offsets =
        sample_offsets(tile_.samples(), draw.state.centered_samples);
    std::array<Shape, StepGroup::capacity> shapes;
    for_each_bit(steps, [&](int i) {
      const std::optional<Outline> outline = outline_of(draw, group[i]);
      if (!outline) return;
      SampleCovers covers;
      for (std::size_t sample = 0; sample < offsets.size(); ++sample) {
        covers.reaches[sample] =
            set_cover(covers.of[sample], outline->at_sample(offsets[sample]), clip);
      }
      if (covers.reaches.none()) return;
      Shape& shape = shapes[i];
      shape.box = covers.of[0].box;
      set_up(shape, *outline, draw, group[i]);
      if (observer_.before_step) observer_.before_step(group[i]);
      if (!painter_ || &painter_->draw() != &draw) painter_.emplace(context_, draw);
      painter_->add(shape, *outline, covers);
      if (observer_.before_step) painter_->flush();
    });
    if (painter_) painter_->flush();
  }

  const PassContext& context_;
  const PassSources& sources_ = context_.sources;
  const GpuModel& gpu_ = context_.gpu;
  Tile& tile_ = context_.tile;
  const Observer& observer_ = context_.observer;
  Outliner outliner_;
  bool wants_all_ = tile_.wanted.all();
  double reach_ = sample_reach(context_.pass);
  bool has_other_samples_ = first_target(context_.pass.pass)->marks().resolve == Resolve::any_mix;
  bool has_coarse_target_ = has_coarse_target(sources_);
  bool fades_ = false;                     // Whether the latest draw is of smooth polygons.
  std::optional<ProgramPainter> painter_;  // Of the latest draw that needed one.
};

}  // namespace

PassPlan::PassPlan(const FramePass& pass, std::uint32_t first_number, const GpuModel& gpu,
                   ThreadPool& pool)
    : pass_(&pass),
      profile_(gpu.profile),
      bins_(make_bins(pass, Way::own, first_number, 0, gpu, pool)),
      other_bins_(make_bins(pass, Way::other, bins_.end_number(), 0, gpu, pool)) {
  // Both a fragment's depth and a cleared one may be rounded to so few bits.
  if (const int bits = pass.pass.depth ? pass.pass.depth->marks().bits[0] : 0; bits != 0) {
    profile_.depth_error += 1.0 / (1U << bits);
  }
  if (pass.pass.depth && pass.pass.depth->format() == TexelFormat::depth16) {
    profile_.depth_bits = std::min(profile_.depth_bits, 16);
  }
}

void PassPlan::allow_shift(double slack, const GpuModel& gpu, ThreadPool& pool) {
  bins_ = make_bins(*pass_, Way::own, bins_.first_number(), slack, gpu, pool);
  other_bins_ = make_bins(*pass_, Way::other, bins_.end_number(), slack, gpu, pool);
}

Liberties PassPlan::liberty_of(std::size_t command) const {
  const auto* draw = std::get_if<Draw>(&pass_->commands[command - pass_->first]);
  return draw != nullptr && draw->other_way ? 1U << static_cast<int>(draw->other_way->liberty) : 0;
}

Liberties PassPlan::liberties_at(const Box& box) const {
  Liberties found = 0;
  if (other_bins_.groups().empty()) return found;
  const auto add = [&](const StepGroup& group, std::uint64_t) {
    found |= liberty_of(group.command);
  };
  bins_.for_each_reaching(box, add);
  other_bins_.for_each_reaching(box, add);
  return found;
}

void PassPlan::work_out(const GpuModel& gpu, FillRule rule, Tile& tile, const Observer& observer,
                        Liberties taken) const {
  const PassContext context{*pass_, sources, gpu, profile_, rule, tile, observer};
  start_pass(context);
  tile.touched = {};
  TileWork work(context);
  std::optional<std::size_t> current;
  const auto move_on = [&](std::optional<std::size_t> next) {
    if (next == current || !observer.after_command) return;
    if (current) observer.after_command(*current);
    tile.touched = tile.covered = {};
    current = next;
  };
  // The other ways go in among the rest, in the order of their commands.
  std::queue<std::pair<const StepGroup*, std::uint64_t>> others;
  const auto is_taken = [&](const StepGroup& group) {
    return taken != 0 && (liberty_of(group.command) & taken) != 0;
  };
  const auto run_others_before = [&](std::size_t command) {
    for (; !others.empty() && others.front().first->command < command; others.pop()) {
      work.run(*others.front().first, others.front().second, Way::other);
    }
  };
  if (taken != 0) {
    other_bins_.for_each_reaching(tile.box, [&](const StepGroup& group, std::uint64_t steps) {
      if (is_taken(group)) others.emplace(&group, steps);
    });
  }
  bins_.for_each_reaching(tile.box, [&](const StepGroup& group, std::uint64_t steps) {
    run_others_before(group.command);
    move_on(group.command);
    if (!is_taken(group)) work.run(group, steps, Way::own);
  });
  run_others_before(std::numeric_limits<std::size_t>::max());
  move_on(std::nullopt);
}

bool PassPlan::works_out(const Texture& target) const {
  return pass_->pass.depth.get() == &target ||
         std::ranges::count(sources.colors, &target, &ColorSource::target) > 0;
}

TexelRange PassPlan::texel_at(const GpuModel& gpu, const Tile& tile, const Texture& target,
                              int slot) const {
  const auto word = [](auto value) { return FourWords{std::bit_cast<Word>(value)}; };
  if (!is_color(target.format())) return {word(tile.depth_low[slot]), word(tile.depth_high[slot])};
  const auto index = static_cast<std::size_t>(
      std::ranges::find(sources.colors, &target, &ColorSource::target) - sources.colors.begin());
  if (sources.is_own_color(index)) return {word(tile.low[slot]), word(tile.high[slot])};
  if (target.samples() == 1) return tile.texels[index].at(0, slot);
  TexelPlanes resolved;
  resolved.reshape(target.format(), 1);
  gpu.texels.resolve(tile.texels[index], target.marks().resolve, gpu.tolerances, resolved,
                     slot & -block_pixels);
  return resolved.at(0, slot);
}

}  // namespace touchstone::bounds
