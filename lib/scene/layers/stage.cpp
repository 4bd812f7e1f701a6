#include "scene/layers/stage.hpp"

#include <cmath>
#include <memory>
#include <utility>

#include "looks/user/surface_functions.hpp"

namespace touchstone::pipeline {
namespace {

const SurfaceFunction* function_of(const Scene& scene, const std::string& name, const Pass& pass) {
  if (!scene.shaders) return nullptr;
  return own_function(*scene.shaders, name, pass.uv == UvSource::none ? nullptr : pass.texture);
}

}  // namespace

std::optional<Rect> viewport_scissor(const Projection& view) {
  // The first pixel center at or past an edge, which may itself be a rounding error off.
  const auto pixel = [](float edge) { return static_cast<int>(std::ceil(edge - 1.0F / 64)); };
  const Sides& edges = view.edges();
  const int left = pixel(edges.left);
  const int top = pixel(edges.top);
  const Rect rect{left, top, pixel(edges.right) - left, pixel(edges.bottom) - top};
  if (rect == Rect{0, 0, view.size().width, view.size().height}) return std::nullopt;
  return rect;
}

bool Stage::has_function(const std::string& name, const Pass& pass) const {
  return function_of(scene, name, pass) != nullptr;
}

bool Stage::is_see_through(const std::string& name, const Pass& pass) const {
  const SurfaceFunction* function = function_of(scene, name, pass);
  return function != nullptr && function->see_through;
}

void Stage::set_blend(State& state, Blend blend) const {
  state.blend = blend;
  if (transparent()) {
    state.blend_alpha = Blend{BlendFactor::zero, blend.destination};
    state.color_mask.a = true;
  }
}

Draw Stage::start_draw(const std::string& name, const Pass& pass,
                       DrawEnhancements enhancements) const {
  const bool world = layer == Layer::world;
  Draw draw{.name = name,
            .state = {.texture = pass.uv == UvSource::none ? nullptr : pass.texture,
                      .filter = pass.filter,
                      .address = pass.address,
                      .depth_test = world ? Compare::greater_equal : Compare::always,
                      .depth_write = world && pass.blend == blend::off,
                      .alpha_test = pass.alpha_test,
                      .scissor = scissor}};
  set_blend(draw.state, pass.blend);
  if (look.pixel_lighting || look.filtering == Filtering::crisp || !enhancements.surface.empty()) {
    enhancements.magnifier = pass.magnifier;
    draw.enhancements = std::make_shared<const DrawEnhancements>(std::move(enhancements));
  }
  return draw;
}

}  // namespace touchstone::pipeline
