// Joins a pixel's history with its bounds.
#include "touchstone/explain.hpp"

#include <utility>

#include "bounds/plan.hpp"
#include "bounds/step_context.hpp"
#include "core/float_environment.hpp"

namespace touchstone {

Explanation explain(const Frame& frame, int x, int y, const Profile& profile,
                    const TextureRef& target) {
  const FloatEnvironment environment;
  const PixelHistory history = pixel_history(frame, x, y, target);
  Explanation explanation{
      .x = x, .y = y, .color = history.color, .depth = history.depth, .left_out = history.left_out};
  ThreadPool pool(frame.passes().size() > 1 ? 0 : 1);  // Other passes are worked out whole.
  const bounds::Plan plan(frame, profile, pool, {.shown = target});
  const auto tile = std::make_unique<bounds::Tile>();
  tile->place(plan.tile_box(plan.tile_at(x, y)));
  tile->want_nothing();
  tile->want(x, y);
  const int slot = bounds::slot_of(x, y);

  bounds::Alternatives alternatives;
  for (const FillRule rule : plan.fill_rules()) {
    // Adds the present bounds to each step of the history that comes before `next`.
    std::size_t done = 0;
    const auto catch_up = [&](const bounds::Step& next) {
      const PixelBounds now = plan.reported(tile->hull(slot));
      for (; done < history.steps.size(); ++done) {
        const PixelStep& step = history.steps[done];
        if (std::pair(step.command, step.primitive) >= std::pair(next.command, next.primitive))
          break;
        if (done == explanation.steps.size()) {
          explanation.steps.push_back({step, plan.name_of(step.command), now});
        }
        explanation.steps[done].bounds = bounds::hull(explanation.steps[done].bounds, now);
      }
    };
    plan.work_out(*tile, rule, {.before_step = catch_up});
    catch_up({.command = frame.commands().size()});
    for (const PixelBounds& range : tile->alternatives(slot))
      alternatives.add(plan.reported(range));
  }
  explanation.bounds = alternatives.hull();
  explanation.alternatives.assign(alternatives.begin(), alternatives.end());
  bounds::add_context(explanation, frame, target);
  return explanation;
}

}  // namespace touchstone
