// Times the building of a frame of many one-triangle draws, through C++ and through C.
#include <fmt/core.h>

#include <stdexcept>
#include <vector>

#include "processor_time.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/touchstone.h"

namespace touchstone {
namespace {

constexpr int draws = 10'000;
constexpr int runs = 30;
constexpr Size size{640, 480};

void check(TouchstoneStatus status) {
  if (status != TOUCHSTONE_OK) throw std::runtime_error(touchstone_message());
}

// Each draw has its own copy of the vertices, as through C.
template <typename AddDraw>
double time_in_cpp(const AddDraw& add_draw) {
  FrameBuilder builder(size);
  return time_of(
      [&] {
        for (int i = 0; i < draws; ++i) add_draw(builder);
        builder.finish();
      },
      runs);
}

double time_in_c(const TouchstoneDraw& draw) {
  TouchstoneBuilder* builder = nullptr;
  check(touchstone_builder_create(size.width, size.height, &builder));
  const double time = time_of(
      [&] {
        TouchstoneFrame* frame = nullptr;
        for (int i = 0; i < draws; ++i) check(touchstone_builder_draw(builder, &draw));
        check(touchstone_builder_finish(builder, &frame));
        check(touchstone_release(frame));
      },
      runs);
  check(touchstone_release(builder));
  return time;
}

void print(const char* name, double in_cpp, double in_c) {
  fmt::print("{:24} C++ {:4.0f} ns a draw, C {:4.0f}\n", name, 1e6 * in_cpp / draws,
             1e6 * in_c / draws);
}

void run() {
  const std::vector<Vertex> corners{{10, 10}, {20, 10}, {20, 20}};
  const std::vector<ClipVertex> clip_corners{{0, 0}, {0.1F, 0}, {0.1F, 0.1F}};
  TouchstoneDraw draw{};
  draw.struct_size = sizeof draw;
  draw.vertices = reinterpret_cast<const TouchstoneVertex*>(corners.data());
  draw.vertex_count = corners.size();
  print("plain", time_in_cpp([&](FrameBuilder& to) { to.draw({.vertices = corners}); }),
        time_in_c(draw));

  TouchstoneTexture* texture = nullptr;
  check(touchstone_target_create(TOUCHSTONE_TARGET_COLOR, 8, 8, 0, &texture));
  TouchstoneStencil stencil{};
  stencil.struct_size = sizeof stencil;
  stencil.pass = TOUCHSTONE_STENCIL_INCREMENT;
  draw.texture = texture;
  draw.stencil = &stencil;
  const State state{.texture = Texture::color_target({8, 8}),
                    .stencil = Stencil{.pass = StencilOp::increment}};
  print("textured, with stencil",
        time_in_cpp([&](FrameBuilder& to) { to.draw({.state = state, .vertices = corners}); }),
        time_in_c(draw));

  draw.vertices = nullptr;
  draw.clip_vertices = reinterpret_cast<const TouchstoneClipVertex*>(clip_corners.data());
  print("the same in clip space", time_in_cpp([&](FrameBuilder& to) {
          to.draw({.state = state, .vertices = clip_corners}, {});
        }),
        time_in_c(draw));
  check(touchstone_release(texture));
}

}  // namespace
}  // namespace touchstone

int main() { touchstone::run(); }
