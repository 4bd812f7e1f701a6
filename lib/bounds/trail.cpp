#include "bounds/trail.hpp"

#include <algorithm>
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
    found_.push_back({index, &pass, is_sure, growth, std::move(report)});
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
                                           const TargetPixel& place, Tile& tile) {
  std::vector<const PassPlan*> passes = passes_before(plan, place);
  if (place.target != &plan.shown() && passes.size() > most_passes) {
    passes.erase(passes.begin(), passes.end() - most_passes);
  }
  place_at(tile, place);
  Follower follower(plan, place, tile);
  for (const PassPlan* pass : passes) {
    pass->work_out(plan.gpu(), rule, tile,
                   {.after_command = [&](std::size_t command) { follower.after(*pass, command); },
                    .on_fragment = [&](FragmentReport report) { follower.see(std::move(report)); },
                    .probed = place.pixel,
                    .probes_fixed_stages = true});
  }
  return follower.finish();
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
  if (!read.texels.contains(same.x, same.y)) return {};
  return TargetPixel{read.target, same, contribution.command};
}

}  // namespace touchstone::bounds
