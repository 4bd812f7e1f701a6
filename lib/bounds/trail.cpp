#include "bounds/trail.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/state_tables.hpp"

namespace touchstone::bounds {
namespace {

// A target may be drawn to by thousands of passes, and the last ones matter most.
constexpr std::size_t most_passes = 16;

// Watches the commands that reach one pixel.
class Follower {
 public:
  Follower(const Plan& plan, const TargetPixel& place, const Tile& tile)
      : plan_(plan), place_(place), tile_(tile), last_(format_, starting_texel(format_)) {}

  void after(const PassPlan& pass, std::size_t index) {
    FragmentReport report = std::exchange(report_, {});
    const Command& command = plan_.frame().commands()[index];
    const bool has_color = is_color(format_);
    if (has_color && !tile_.touched.contains(slot_)) return;
    const ValueRange now(format_, pass.texel_at(plan_.gpu(), tile_, *place_.target, slot_));
    const ValueRange before = std::exchange(last_, now);
    if (!has_color && now.low == before.low && now.high == before.high) return;
    const bool is_sure = has_color ? tile_.covered.contains(slot_)
                                   : now.low[0] > before.low[0] || now.high[0] < before.high[0];
    const bool replaces =
        is_sure && (!has_color || (written_bits(ColorMask()) & ~replaced_channels(command)) == 0);
    if (replaces) found_.clear();
    // Beyond white, a greater width is no worse.
    const double growth =
        std::min(now.width(), 1.0) - (replaces ? 0 : std::min(before.width(), 1.0));
    double change = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      change = std::max(
          {change, std::abs(now.low[i] - before.low[i]), std::abs(now.high[i] - before.high[i])});
    }
    found_.push_back({index, &pass, is_sure, replaces, change, growth, std::move(report)});
  }

  void see(FragmentReport report) { report_ = std::move(report); }
  std::vector<Contribution> finish() { return std::move(found_); }

 private:
  const Plan& plan_;
  const TargetPixel& place_;
  const Tile& tile_;
  TexelFormat format_ = place_.target->format();
  int slot_ = slot_of(place_.pixel.x, place_.pixel.y);
  ValueRange last_;
  FragmentReport report_;
  std::vector<Contribution> found_;
};

std::vector<const PassPlan*> last_passes(const Plan& plan, const TargetPixel& place) {
  std::vector<const PassPlan*> passes = passes_before(plan, place);
  if (place.target != &plan.shown() && passes.size() > most_passes) {
    passes.erase(passes.begin(), passes.end() - most_passes);
  }
  return passes;
}

// None unless the primitive may cover the pixel or one next to it.
std::optional<Coverage> coverage_near(const Outliner& outliner, const Draw& draw,
                                      std::size_t primitive, const TargetPixel& place) {
  const Pixel pixel = place.pixel;
  if (!outliner.rough_box(draw, primitive, 1).contains(pixel.x, pixel.y)) return {};
  const std::optional<Outline> outline = outliner.outline(draw, primitive);
  if (!outline) return {};
  Coverage least = Coverage::sure;
  Coverage most = Coverage::none;
  for (const SampleOffset offset : sample_offsets(place.target->samples())) {
    const Coverage own = outline->at_sample(offset).at(pixel.x, pixel.y);
    least = std::min(least, own);
    most = std::max(most, own);
  }
  if (most != Coverage::none) return std::max(least, Coverage::possible);
  for (int i = 0; i < 9; ++i) {
    if (outline->at(pixel.x + i % 3 - 1, pixel.y + i / 3 - 1) != Coverage::none) return most;
  }
  return {};
}

// The pixels that a clear or copy sets.
Box filled_box(const Command& command, Size target) {
  const auto* clear = std::get_if<Clear>(&command);
  return clear != nullptr ? clip_box(target, clear->rect)
                          : copied_pixels(std::get<Copy>(command), target).box;
}

}  // namespace

TargetPixel shown_pixel(const Plan& plan, Pixel pixel) {
  return {&plan.shown(), pixel, plan.frame().commands().size()};
}

std::vector<const PassPlan*> passes_before(const Plan& plan, const TargetPixel& place) {
  std::vector<const PassPlan*> found;
  const auto add = [&](const auto& passes) {
    for (const PassPlan& pass : passes) {
      const std::size_t end = pass.pass().first + pass.pass().commands.size();
      if (end <= place.reader && pass.works_out(*place.target)) found.push_back(&pass);
    }
  };
  place.target == &plan.shown() ? add(plan.passes()) : add(plan.earlier_passes());
  return found;
}

void place_at(Tile& tile, const TargetPixel& place) {
  const TileGrid grid(place.target->size());
  tile.place(grid.box(grid.index_at(place.pixel.x, place.pixel.y)));
  tile.want_nothing();
  tile.want(place.pixel.x, place.pixel.y);
}

std::vector<Contribution> contributions_to(const Plan& plan, FillRule rule,
                                           const TargetPixel& place, Detail detail, Tile& tile) {
  place_at(tile, place);
  Follower follower(plan, place, tile);
  for (const PassPlan* pass : last_passes(plan, place)) {
    Observer observer{
        .after_command = [&](std::size_t command) { follower.after(*pass, command); }};
    if (detail == Detail::fragments) {
      observer.on_fragment = [&](FragmentReport report) { follower.see(std::move(report)); };
      observer.probed = place.pixel;
      observer.probes_fixed_stages = true;
    }
    pass->work_out(plan.gpu(), rule, tile, observer);
  }
  return follower.finish();
}

std::vector<Reach> reaching(const Plan& plan, FillRule rule, const TargetPixel& place) {
  const Size size = place.target->size();
  const Outliner outliner = plan.gpu().outliner(size, rule);
  const TileGrid grid(size);
  const Box tile = grid.box(grid.index_at(place.pixel.x, place.pixel.y));
  std::vector<Reach> found;
  const auto add = [&](std::size_t command, std::optional<Coverage> coverage) {
    if (!coverage) return;
    if (found.empty() || found.back().command != command) found.push_back({command, *coverage});
    found.back().coverage = std::max(found.back().coverage, *coverage);
  };
  for (const PassPlan* pass : last_passes(plan, place)) {
    pass->bins().for_each_reaching(tile, [&](const StepGroup& group, std::uint64_t steps) {
      const Command& command = plan.frame().commands()[group.command];
      if (const auto* draw = std::get_if<Draw>(&command)) {
        for_each_bit(steps, [&](int i) {
          add(group.command, coverage_near(outliner, *draw, group[i].primitive, place));
        });
      } else if (filled_box(command, size).contains(place.pixel.x, place.pixel.y)) {
        add(group.command, Coverage::sure);
      }
    });
  }
  return found;
}

TargetPixel middle_of(const TargetRead& read, std::size_t reader) {
  const Box& box = read.texels;
  return {read.target, {(box.left + box.right) / 2, (box.top + box.bottom) / 2}, reader};
}

std::optional<TargetPixel> passed_on(const Contribution& contribution, const Plan& plan,
                                     const TargetPixel& place) {
  if (contribution.report.reads.empty()) return {};
  const TargetRead& read = contribution.report.reads.front();
  if (!is_color(read.target->format())) return {};
  if (std::holds_alternative<Copy>(plan.frame().commands()[contribution.command])) {
    return middle_of(read, contribution.command);
  }
  const auto scaled = [](int at, int from, int to) { return (2 * at + 1) * to / (2 * from); };
  const Size from = place.target->size();
  const Size to = read.target->size();
  const Pixel same{scaled(place.pixel.x, from.width, to.width),
                   scaled(place.pixel.y, from.height, to.height)};
  for (const int y : {same.y, to.height - 1 - same.y}) {
    if (read.texels.contains(same.x, y)) return {{read.target, {same.x, y}, contribution.command}};
  }
  return {};
}

}  // namespace touchstone::bounds
