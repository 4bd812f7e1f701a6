// An OpenGL program that dumps its draws beside its screenshot, for `touchstone verify`.
// usage: opengl_game OUT.frame.json SHOT.png
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <touchstone/error.hpp>
#include <touchstone/frame_file.hpp>
#include <touchstone/image_io.hpp>
#include <vector>

namespace {

constexpr int width = 320;
constexpr int height = 240;

// What the game hands to OpenGL: a position in clip space, and a color.
struct GameVertex {
  std::array<float, 4> clip;
  touchstone::Rgba8 color;
};

void open_headless_window() {
  const std::array wanted{EGL_SURFACE_TYPE,
                          EGL_PBUFFER_BIT,
                          EGL_RENDERABLE_TYPE,
                          EGL_OPENGL_BIT,
                          EGL_RED_SIZE,
                          8,
                          EGL_ALPHA_SIZE,
                          8,
                          EGL_NONE};
  const std::array size{EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  EGLConfig config = nullptr;
  EGLint found = 0;
  eglInitialize(display, nullptr, nullptr);
  eglBindAPI(EGL_OPENGL_API);
  eglChooseConfig(display, wanted.data(), &config, 1, &found);
  if (found == 0) throw touchstone::Error("expected a headless OpenGL driver, found none");
  EGLSurface surface = eglCreatePbufferSurface(display, config, size.data());
  eglMakeCurrent(display, surface, surface, eglCreateContext(display, config, nullptr, nullptr));
}

// OpenGL's pixel centers lie at halves, with y up; Touchstone's at whole numbers, with y down.
touchstone::Vertex to_screen(const GameVertex& vertex) {
  const auto [x, y, z, w] = vertex.clip;
  return {.x = (1 + x / w) * width / 2 - 0.5F,
          .y = (1 - y / w) * height / 2 - 0.5F,
          .z = (1 + z / w) / 2,
          .rhw = 1 / w,
          .color = touchstone::to_argb(vertex.color)};
}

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

  std::vector<touchstone::Vertex> vertices(triangles.size());
  std::ranges::transform(triangles, vertices.begin(), to_screen);
  dump.draw({.state = {.blend = touchstone::blend::alpha}, .vertices = vertices});
}

touchstone::Image screenshot() {
  touchstone::Image shot({width, height});
  for (int y = 0; y < height; ++y) {
    glReadPixels(0, height - 1 - y, width, 1, GL_RGBA, GL_UNSIGNED_BYTE, shot.row(y).data());
  }
  return shot;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) throw touchstone::Error("usage: opengl_game OUT.frame.json SHOT.png");
  open_headless_window();
  glClearColor(0, 0, 0, 1);
  glClear(GL_COLOR_BUFFER_BIT);

  touchstone::FrameBuilder dump({width, height});
  draw_blended({{{-0.87F, -0.81F, 0, 1}, {255, 60, 60, 255}},
                {{2.63F, -1.21F, 0, 3}, {60, 255, 60, 255}},
                {{-0.31F, 1.77F, 0, 2}, {60, 60, 255, 255}}},
               dump);
  draw_blended({{{-0.73F, 0.61F, 0, 1}, {255, 255, 255, 200}},
                {{0.83F, 0.37F, 0, 1}, {255, 200, 0, 120}},
                {{0.11F, -0.93F, 0, 1}, {255, 200, 0, 40}}},
               dump);

  touchstone::save_frame(dump.finish(), argv[1]);
  touchstone::save_png(argv[2], screenshot());
} catch (const touchstone::Error& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
