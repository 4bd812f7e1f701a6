// Draws a room from clip-space vertices: a mirror by stencil, a decal by depth bias, a screen by
// rendering to a texture, and a floor that passes through the near plane.
// usage: mirror DEGREES OUT.frame.json OUT.png
#include <iostream>
#include <string>
#include <touchstone/error.hpp>
#include <touchstone/frame_file.hpp>
#include <touchstone/image_io.hpp>
#include <touchstone/software_device.hpp>

#include "room.hpp"

using namespace touchstone;

namespace {

// The vertex stage. Touchstone does all that comes after it.
void draw(FrameBuilder& frame, const char* name, const room::Mesh& mesh, const room::Matrix& matrix,
          const State& state) {
  std::vector<ClipVertex> vertices;
  for (const auto& [at, color, uv] : mesh) {
    const auto row = [&, &at = at](int i) {
      return matrix[i] * at[0] + matrix[4 + i] * at[1] + matrix[8 + i] * at[2] + matrix[12 + i];
    };
    // A target's top row is v = 0, and OpenGL's bottom one.
    const float v = state.texture && state.texture->is_target() ? 1 - uv[1] : uv[1];
    vertices.push_back({row(0), row(1), row(2), row(3), to_argb(color), 0, uv[0], v});
  }
  frame.draw({.name = name, .state = state, .vertices = vertices}, {Convention::opengl});
}

void draw_things(FrameBuilder& frame, const room::Matrix& camera, State state) {
  static const TextureRef tiles = room::tiles();
  draw(frame, "crate", room::crate(), camera, state);
  State floor = state;
  floor.texture = tiles;
  floor.filter = Filter::trilinear;
  draw(frame, "floor", room::floor(), camera, floor);
  state.depth_bias = {.constant = -4, .slope = -2};
  draw(frame, "decal", room::decal(), camera, state);
}

Frame make_frame(const room::Matrix& camera) {
  FrameBuilder frame(room::window);
  const TextureRef screen = Texture::color_target(room::screen_texels, Mips::box);
  frame.begin_pass({.name = "screen", .color = screen}).clear({.color = room::screen_background});
  draw(frame, "arrow", room::arrow(), room::identity, {});

  frame.begin_pass(frame.main_pass()).clear({.color = room::sky, .depth = 1.0F});
  draw(frame, "mirror's outline", room::mirror(), camera,
       {.color_mask = {false, false, false},
        .stencil = Stencil{.reference = 1, .pass = StencilOp::replace}});
  State solid{
      .depth_test = Compare::less, .depth_write = true, .stencil = Stencil{Compare::equal, 1}};
  draw_things(frame, room::reflected(camera), solid);
  draw(frame, "glass", room::mirror(), camera, {.depth_write = true, .blend = blend::alpha});

  solid.stencil.reset();
  draw_things(frame, camera, solid);
  solid.texture = screen;
  solid.filter = Filter::trilinear;
  solid.address = {Address::clamp};
  draw(frame, "screen", room::screen(), camera, solid);
  return frame.finish();
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 4) throw Error("usage: mirror DEGREES OUT.frame.json OUT.png");
  const Frame frame = make_frame(room::camera(std::stof(argv[1])));
  save_frame(frame, argv[2]);
  save_png(argv[3], make_software_device()->render(frame).image);
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
