// An OpenGL program that dumps its draws beside its screenshot, for `touchstone verify`.
// usage: opengl_game OUT.frame.json SHOT.png
#include <array>
#include <iostream>
#include <touchstone/error.hpp>
#include <touchstone/frame_file.hpp>
#include <touchstone/image_io.hpp>
#include <vector>

#include "headless.hpp"

namespace {

constexpr touchstone::Size window{320, 240};

// What the game hands to OpenGL: a position in clip space, and a color.
struct GameVertex {
  std::array<float, 4> clip;
  touchstone::Rgba8 color;
};

// The game's one draw function also records what it draws.
void draw_blended(const std::vector<GameVertex>& triangles, touchstone::FrameBuilder& dump) {
  glEnable(GL_BLEND);
  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
  glBegin(GL_TRIANGLES);
  for (const auto& [clip, color] : triangles) {
    glColor4ub(color.r, color.g, color.b, color.a);
    glVertex4fv(clip.data());
  }
  glEnd();

  std::vector<touchstone::ClipVertex> vertices;
  for (const auto& [clip, color] : triangles) {
    vertices.push_back({clip[0], clip[1], clip[2], clip[3], touchstone::to_argb(color)});
  }
  dump.draw({.state = {.blend = touchstone::blend::alpha}, .vertices = vertices},
            {touchstone::Convention::opengl});
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw touchstone::Error("usage: opengl_game OUT.frame.json SHOT.png");
  open_headless_window(window);
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);

  touchstone::FrameBuilder dump(window);
  draw_blended({{{-0.87F, -0.81F, 0, 1}, {255, 60, 60, 255}},
                {{2.63F, -1.21F, 0, 3}, {60, 255, 60, 255}},
                {{-0.31F, 1.77F, 0, 2}, {60, 60, 255, 255}}},
               dump);
  draw_blended({{{-0.73F, 0.61F, 0, 1}, {255, 255, 255, 200}},
                {{0.83F, 0.37F, 0, 1}, {255, 200, 0, 120}},
                {{0.11F, -0.93F, 0, 1}, {255, 200, 0, 40}}},
               dump);

  touchstone::save_frame(dump.finish(), argv[1]);
  touchstone::save_png(argv[2], screenshot(window));
} catch (const touchstone::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
