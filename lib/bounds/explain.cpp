// Joins a pixel's history with its bounds.
#include "touchstone/explain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bounds/step_context.hpp"
#include "bounds/trail.hpp"
#include "core/float_environment.hpp"
#include "touchstone/looks.hpp"

namespace touchstone {
namespace bounds {
namespace {

Rgba8 nearest_bytes(const std::array<double, 4>& values) {
  const auto byte = [&](int i) {
    return static_cast<std::uint8_t>(std::lround(std::clamp(values[i], 0.0, 1.0) * 255));
  };
  return {byte(0), byte(1), byte(2), byte(3)};
}

void widen(OutputBounds& bounds, const OutputBounds& other) {
  if (bounds.low.empty()) bounds = other;
  for (std::size_t i = 0; i < bounds.low.size(); ++i) {
    bounds.low[i] = std::min(bounds.low[i], other.low[i]);
    bounds.high[i] = std::max(bounds.high[i], other.high[i]);
  }
}

// Gives the steps of an explanation their bounds, by one fill rule after another.
class StepBounder {
 public:
  StepBounder(const Plan& plan, const TargetPixel& place, Tile& tile, Explanation& explanation)
      : plan_(plan), place_(place), tile_(tile), steps_(explanation.steps) {}

  // Returns the pixel's last alternatives.
  Alternatives follow(FillRule rule) {
    done_ = 0;
    place_at(tile_, place_);
    for (const PassPlan* pass : passes_before(plan_, place_)) {
      pass_ = pass;
      pass->work_out(plan_.gpu(), rule, tile_,
                     {.before_step = [&](const Step& next) { catch_up(next); },
                      .on_fragment = [&](const FragmentReport& report) { take(report); },
                      .probed = place_.pixel});
      catch_up({.command = pass->pass().first + pass->pass().commands.size()});
    }
    is_first_rule_ = false;
    const bool is_own = !pass_->sources.colors.empty() && pass_->sources.is_own_color(0) &&
                        pass_->sources.colors[0].target == place_.target;
    if (!is_own) return Alternatives(as_bytes(texels()));
    Alternatives reported;
    for (const PixelBounds& range : tile_.alternatives(slot_)) reported.add(plan_.reported(range));
    return reported;
  }

 private:
  [[nodiscard]] TexelRange texels() const {
    return pass_->texel_at(plan_.gpu(), tile_, *place_.target, slot_);
  }

  [[nodiscard]] PixelBounds as_bytes(const TexelRange& texels) const {
    const TexelFormat format = place_.target->format();
    const ValueRange range(is_8_bit(format) ? TexelFormat::rgba8 : format, texels);
    return plan_.reported({nearest_bytes(range.low), nearest_bytes(range.high)});
  }

  // Adds the present bounds to each step that comes before `next`.
  void catch_up(const Step& next) {
    current_ = {next.command, next.primitive};
    for (; done_ < steps_.size() && order_of(steps_[done_]) < current_; ++done_) {
      ExplainedStep& step = steps_[done_];
      const TexelRange held = texels();
      step.bounds = is_first_rule_ ? as_bytes(held) : hull(step.bounds, as_bytes(held));
      if (!step.step.value_after) continue;
      const ValueRange now(place_.target->format(), held);
      if (!step.value_bounds) step.value_bounds.emplace();
      widen(*step.value_bounds,
            {"", {now.low.begin(), now.low.end()}, {now.high.begin(), now.high.end()}});
    }
  }

  void take(const FragmentReport& report) {
    if (done_ == steps_.size() || order_of(steps_[done_]) != current_ || report.outputs.empty())
      return;
    ExplainedStep& step = steps_[done_];
    step.output_bounds.resize(report.outputs.size());
    for (std::size_t i = 0; i < report.outputs.size(); ++i) {
      widen(step.output_bounds[i], report.outputs[i]);
    }
    if (!report.blow_up) return;
    step.widened_by = report.blow_up->operation;
    step.widened_line = report.blow_up->line;
  }

  static std::pair<std::size_t, std::size_t> order_of(const ExplainedStep& explained) {
    return {explained.step.command, explained.step.primitive};
  }

  const Plan& plan_;
  const TargetPixel& place_;
  Tile& tile_;
  std::vector<ExplainedStep>& steps_;
  int slot_ = slot_of(place_.pixel.x, place_.pixel.y);
  const PassPlan* pass_ = nullptr;
  bool is_first_rule_ = true;
  std::size_t done_ = 0;
  std::pair<std::size_t, std::size_t> current_{};
};

// Some pass of the plan leads up to `place`, and `history` is that of its pixel in the whole frame.
Explanation explain_place(const Plan& plan, const TargetPixel& place, const PixelHistory& history,
                          Tile& tile) {
  Explanation explanation{.x = place.pixel.x,
                          .y = place.pixel.y,
                          .color = history.color,
                          .depth = history.depth,
                          .left_out = history.left_out};
  const std::size_t first = passes_before(plan, place).front()->pass().first;
  for (const PixelStep& step : history.steps) {
    if (step.command >= place.reader) {
      explanation.color = step.before;
      explanation.depth = step.stored_depth;
      break;
    }
    if (step.command < first) {
      ++explanation.left_out;
    } else {
      explanation.steps.push_back({step, plan.name_of(step.command)});
    }
  }
  StepBounder bounder(plan, place, tile, explanation);
  Alternatives alternatives;
  for (const FillRule rule : plan.fill_rules()) {
    for (const PixelBounds& range : bounder.follow(rule)) alternatives.add(range);
  }
  explanation.bounds = alternatives.hull();
  explanation.alternatives.assign(alternatives.begin(), alternatives.end());
  add_context(explanation, plan.frame(), *place.target);
  return explanation;
}

std::vector<Explanation> explain_earlier(const Plan& plan, TargetPixel place, Tile& tile) {
  constexpr std::size_t most = 8;
  std::vector<Explanation> earlier;
  while (earlier.size() < most && !plan.earlier_passes().empty()) {
    const std::vector<Contribution> all =
        contributions_to(plan, plan.fill_rules().front(), place, Detail::fragments, tile);
    const std::optional<TargetPixel> source =
        all.empty() ? std::nullopt : passed_on(all.front(), plan, place);
    if (!source || passes_before(plan, *source).empty()) break;
    place = *source;
    TextureRef target;
    for_each_target(passes_before(plan, place).front()->pass().pass, [&](const TextureRef& each) {
      if (each.get() == place.target) target = each;
    });
    earlier.push_back(explain_place(
        plan, place, pixel_history(plan.frame(), place.pixel.x, place.pixel.y, target), tile));
  }
  return earlier;
}

}  // namespace
}  // namespace bounds

Explanation explain(const Frame& frame, int x, int y, const Profile& profile,
                    const TextureRef& target) {
  const FloatEnvironment environment;
  const Frame plain = plain_frame(frame);
  const PixelHistory history = pixel_history(plain, x, y, target);
  ThreadPool pool(plain.passes().size() > 1 ? 0 : 1);  // Other passes are worked out whole.
  const bounds::Plan plan(plain, profile, pool, {.shown = target});
  const auto tile = std::make_unique<bounds::Tile>();
  const bounds::TargetPixel place = bounds::shown_pixel(plan, {x, y});
  Explanation explanation = bounds::explain_place(plan, place, history, *tile);
  explanation.earlier = bounds::explain_earlier(plan, place, *tile);
  return explanation;
}

}  // namespace touchstone
