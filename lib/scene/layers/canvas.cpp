#include "scene/layers/canvas.hpp"

#include <utility>

namespace touchstone::pipeline {
namespace {

Draw rectangle(std::string name, const Sides& sides) {
  const auto corner = [](float x, float y, float u, float v) {
    return Vertex{.x = x, .y = y, .z = 0.5F, .u = u, .v = v};
  };
  return {.name = std::move(name),
          .primitive = Primitive::fan,
          .vertices = {corner(sides.left, sides.top, 0, 0), corner(sides.right, sides.top, 1, 0),
                       corner(sides.right, sides.bottom, 1, 1),
                       corner(sides.left, sides.bottom, 0, 1)}};
}

Draw background_picture(const Stage& stage, const Sides& viewport) {
  const TextureRef& picture = stage.scene.background_picture;
  // With several samples a pixel, it starts at a pixel's corner so as to cover them all.
  const float shift = stage.look.samples > 1 ? -0.5F : 0;
  const auto [left, top, right, bottom] = viewport;
  const float middle = (left + right) / 2 + shift;
  const float width = (bottom - top) * static_cast<float>(picture->size().width) /
                      static_cast<float>(picture->size().height);
  Draw draw = rectangle("background",
                        {middle - width / 2, top + shift, middle + width / 2, bottom + shift});
  draw.state = {.texture = picture, .filter = Filter::point, .address = {Address::clamp}};
  stage.set_blend(draw.state, blend::off);
  return draw;
}

Rgba8 clear_color(const Stage& stage) {
  const Rgba8 color = stage.scene.background;
  if (!stage.transparent()) return color;
  const auto covered = [&](int channel) {
    return static_cast<std::uint8_t>((channel * color.a + 127) / 255);
  };
  return {covered(color.r), covered(color.g), covered(color.b),
          static_cast<std::uint8_t>(255 - color.a)};
}

}  // namespace

void start_canvas(const Stage& stage, const Sides& viewport, FrameBuilder& frame) {
  frame.clear({.color = clear_color(stage), .depth = 0});
  if (stage.scene.background_picture) frame.draw(background_picture(stage, viewport));
}

void finish_canvas(const Stage& stage, FrameBuilder& frame) {
  if (!stage.transparent()) return;
  const Size size = frame.size();
  Draw draw = rectangle("coverage to alpha", {-0.5F, -0.5F, static_cast<float>(size.width) - 0.5F,
                                              static_cast<float>(size.height) - 0.5F});
  draw.state = {.blend = {BlendFactor::inverse_destination_alpha, BlendFactor::zero},
                .color_mask = {false, false, false, true}};
  frame.draw(std::move(draw));
}

}  // namespace touchstone::pipeline
