// Times OpenGL's small draws, textures and pixels, on whichever driver EGL finds. Run it as it is
// for llvmpipe, and under `touchstone run`. Each time is the processor time of all threads. With an
// argument, it times only the names that contain it.
#define GL_GLEXT_PROTOTYPES
#include <fmt/core.h>

#include <functional>
#include <string_view>
#include <vector>

#include "../docs/examples/opengl/headless.hpp"
#include "processor_time.hpp"

namespace touchstone {
namespace {

constexpr int width = 1920;
constexpr int height = 1080;
constexpr int runs = 7;

std::vector<std::uint8_t> bytes(std::size_t{16} * width * height, 0x5A);

void define(GLenum format, int w, int h, GLenum client = GL_RGBA, GLenum type = GL_UNSIGNED_BYTE) {
  glTexImage2D(GL_TEXTURE_2D, 0, format, w, h, 0, client, type, bytes.data());
}

// A draw so small that only readying the texture takes time.
void sample() {
  glEnable(GL_TEXTURE_2D);
  glRectf(0, 0, 0.01F, 0.01F);
  glDisable(GL_TEXTURE_2D);
}

void update(int side) {
  glTexSubImage2D(GL_TEXTURE_2D, 0, 64, 64, side, side, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
  sample();
}

void mips(GLenum format, int w, int h) {
  define(format, w, h);
  glGenerateMipmap(GL_TEXTURE_2D);
  sample();
}

void text() {
  constexpr std::array<GLubyte, 13> letter{0,    0,    0x42, 0x42, 0x42, 0x7E, 0x42,
                                           0x42, 0x42, 0x24, 0x18, 0,    0};
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  for (int line = 0; line < 50; ++line) {
    glWindowPos2i(0, 16 * line);
    for (int i = 0; i < 100; ++i) glBitmap(8, 13, 0, 0, 8, 0, letter.data());
  }
  glWindowPos2i(0, 0);
}

void read(GLenum format, GLenum type) {
  glReadPixels(0, 0, width, height, format, type, bytes.data());
}

void blit(int divisor, GLenum filter) {
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 1);
  glBlitFramebuffer(0, 0, width / divisor, height / divisor, 0, 0, width, height,
                    GL_COLOR_BUFFER_BIT, filter);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

// Each of `count` steps draws a triangle of about a pixel.
template <typename Step>
std::function<void()> small_draws(int count, Step step) {
  return [=] {
    static constexpr std::array<float, 6> corners{0, 0, 0.002F, 0, 0, 0.002F};
    glVertexPointer(2, GL_FLOAT, 0, corners.data());
    glEnableClientState(GL_VERTEX_ARRAY);
    for (int i = 0; i < count; ++i) step(i);
    glLoadIdentity();
    glDisable(GL_BLEND);
  };
}

void draw_array(int /*number*/) { glDrawArrays(GL_TRIANGLES, 0, 3); }

void draw_moved(int number) {
  glLoadIdentity();
  glTranslatef(static_cast<float>(number % 100) / 100, 0, 0);
  draw_array(number);
}

void draw_in_new_state(int number) {
  (number % 2 == 0 ? glEnable : glDisable)(GL_BLEND);
  draw_moved(number);
}

void draw_immediate(int number) {
  glBegin(GL_TRIANGLES);
  glColor3f(1, 1, static_cast<float>(number % 2));
  glVertex2f(0, 0);
  glVertex2f(0.002F, 0);
  glVertex2f(0, 0.002F);
  glEnd();
}

struct Case {
  std::string_view name;
  std::function<void()> step;
  std::function<void()> prepare = [] {};
};

std::vector<Case> cases() {
  const auto whole = [] { define(GL_RGBA8, width, height); };
  return {
      {"10,000 draws", small_draws(10'000, draw_array)},
      {"10,000 draws, moved", small_draws(10'000, draw_moved)},
      {"100,000 draws, moved", small_draws(100'000, draw_moved)},
      {"10,000 draws, new state", small_draws(10'000, draw_in_new_state)},
      {"100,000 glBegin", small_draws(100'000, draw_immediate)},
      {"1,000,000 glBegin", small_draws(1'000'000, draw_immediate)},
      {"upload RGBA", [] { define(GL_RGBA8, width, height), sample(); }},
      {"upload BGR", [] { define(GL_RGB8, width, height, GL_BGR), sample(); }},
      {"upload floats", [] { define(GL_RGBA32F, width, height, GL_RGBA, GL_FLOAT), sample(); }},
      {"upload halves", [] { define(GL_RGBA16F, width, height, GL_RGBA, GL_FLOAT), sample(); }},
      {"100 updates of 16x16",
       [] {
         for (int i = 0; i < 100; ++i) update(16);
       },
       whole},
      {"mips of 1024x1024", [] { mips(GL_RGBA8, 1024, 1024); }},
      {"mips of 1023x1023", [] { mips(GL_RGBA8, 1023, 1023); }},
      {"mips in sRGB", [] { mips(GL_SRGB8_ALPHA8, 1024, 1024); }},
      {"copy to a texture",
       [] { glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, width, height), sample(); }, whole},
      {"read RGBA", [] { read(GL_RGBA, GL_UNSIGNED_BYTE); }},
      {"read RGB", [] { read(GL_RGB, GL_UNSIGNED_BYTE); }},
      {"read floats", [] { read(GL_RGBA, GL_FLOAT); }},
      {"read depths", [] { read(GL_DEPTH_COMPONENT, GL_FLOAT); }},
      {"draw pixels", [] { glDrawPixels(width, height, GL_RGB, GL_UNSIGNED_BYTE, bytes.data()); }},
      {"5,000 bitmap letters", text},
      {"blit", [] { blit(1, GL_NEAREST); }},
      {"blit, stretched", [] { blit(2, GL_LINEAR); }},
  };
}

void run(std::string_view wanted) {
  open_headless_window({width, height});
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  std::array<GLuint, 2> names{};
  glGenFramebuffers(1, &names[0]);
  glGenRenderbuffers(1, &names[1]);
  glBindFramebuffer(GL_FRAMEBUFFER, names[0]);
  glBindRenderbuffer(GL_RENDERBUFFER, names[1]);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, width, height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, names[1]);
  glRectf(-1, -1, 1, 1);
  glBindFramebuffer(GL_FRAMEBUFFER, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  fmt::print("{}, at {}x{}\n", reinterpret_cast<const char*>(glGetString(GL_RENDERER)), width,
             height);
  for (const Case& each : cases()) {
    if (each.name.find(wanted) == std::string_view::npos) continue;
    each.prepare();
    const double time = time_of([&] { each.step(), glFinish(); }, runs);
    if (glGetError() != GL_NO_ERROR)
      throw Error(fmt::format("{}: OpenGL raised an error", each.name));
    fmt::print("{:24}{:8.2f} ms\n", each.name, time);
  }
}

}  // namespace
}  // namespace touchstone

int main(int count, char** words) { touchstone::run(count > 1 ? words[1] : ""); }
