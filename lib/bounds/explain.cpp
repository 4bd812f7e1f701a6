// Joins a pixel's history with its bounds.
#include "touchstone/explain.hpp"

#include <utility>

#include "bounds/plan.hpp"
#include "core/float_environment.hpp"

namespace touchstone {

Explanation explain(const Frame& frame, int x, int y, const Profile& profile) {
  const FloatEnvironment environment;
  const PixelHistory history = pixel_history(frame, x, y);
  Explanation explanation{
      .x = x, .y = y, .color = history.color, .depth = history.depth, .left_out = history.left_out};
  ThreadPool pool(1);
  const bounds::Plan plan(frame, profile, pool);
  const auto tile = std::make_unique<bounds::Tile>();
  tile->place(plan.tile_box(plan.tile_at(x, y)));
  tile->want_nothing();
  tile->want(x, y);

  // Gives the present bounds to each step of the history that comes before `next`.
  const auto catch_up = [&](const bounds::Step& next) {
    explanation.bounds = plan.reported(tile->at(x, y));
    for (std::size_t i = explanation.steps.size(); i < history.steps.size(); ++i) {
      const PixelStep& step = history.steps[i];
      if (std::pair(step.command, step.primitive) >= std::pair(next.command, next.primitive)) break;
      explanation.steps.push_back({step, plan.name_of(step.command), explanation.bounds});
    }
  };
  plan.work_out(*tile, catch_up);
  catch_up({.command = frame.commands().size()});
  return explanation;
}

}  // namespace touchstone
