#include "gl/context.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <cstdlib>
#include <map>
#include <stdexcept>

namespace touchstone::test {
namespace {

std::vector<EGLint> context_attributes(GlKind kind) {
  if (kind == GlKind::compatibility) return {EGL_NONE};
  return {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, kind == GlKind::es ? 0 : 3,
          EGL_NONE};
}

}  // namespace

void* egl_display() {
  ::setenv("__EGL_VENDOR_LIBRARY_FILENAMES", TOUCHSTONE_VENDOR_FILE, 1);
  EGLDisplay display =
      eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  eglInitialize(display, nullptr, nullptr);
  return display;
}

GlContext::GlContext(const GlWindow& window) : display_(egl_display()) {
  eglBindAPI(window.kind == GlKind::es ? EGL_OPENGL_ES_API : EGL_OPENGL_API);
  const EGLint wanted[]{EGL_SURFACE_TYPE,
                        EGL_PBUFFER_BIT,
                        EGL_RENDERABLE_TYPE,
                        EGL_OPENGL_BIT,
                        EGL_ALPHA_SIZE,
                        8,
                        EGL_DEPTH_SIZE,
                        24,
                        EGL_STENCIL_SIZE,
                        8,
                        EGL_SAMPLES,
                        window.samples,
                        EGL_NONE};
  EGLConfig config = nullptr;
  EGLint count = 0;
  eglChooseConfig(display_, wanted, &config, 1, &count);
  const EGLint size[]{
      EGL_WIDTH,         window.width,
      EGL_HEIGHT,        window.height,
      EGL_GL_COLORSPACE, window.srgb ? EGL_GL_COLORSPACE_SRGB : EGL_GL_COLORSPACE_LINEAR,
      EGL_NONE};
  surface_ = eglCreatePbufferSurface(display_, config, size);
  context_ =
      eglCreateContext(display_, config, window.sharing, context_attributes(window.kind).data());
  if (context_ == nullptr || eglMakeCurrent(display_, surface_, surface_, context_) == EGL_FALSE) {
    throw std::runtime_error("the driver gave no context");
  }
}

GlContext::~GlContext() {
  if (eglGetCurrentContext() != context_) eglMakeCurrent(display_, surface_, surface_, context_);
  EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
  eglMakeCurrent(display_, nullptr, nullptr, nullptr);
  eglDestroyContext(display_, context_);
  eglDestroySurface(display_, surface_);
}

void GlContext::swap() const { EXPECT_TRUE(eglSwapBuffers(display_, surface_)); }

Bytes4 pixel_at(int x, int y) { return pixels_in(x, y, 1, 1)[0]; }

std::vector<Bytes4> pixels_in(int x, int y, int width, int height) {
  std::vector<Bytes4> pixels(std::size_t{1} * width * height);
  glReadPixels(x, y, width, height, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  return pixels;
}

std::vector<std::string> letters() {
  const std::map<Bytes4, char> names{{{0, 0, 0}, '.'},
                                     {{255, 0, 0}, 'r'},
                                     {{0, 255, 0}, 'g'},
                                     {{0, 0, 255}, 'b'},
                                     {{255, 255, 255}, 'w'}};
  std::array<GLint, 4> box{};
  glGetIntegerv(GL_VIEWPORT, box.data());
  std::vector<std::string> rows;
  for (int y = box[3] - 1; y >= 0; --y) {
    std::string& row = rows.emplace_back();
    for (Bytes4 color : pixels_in(box[0], box[1] + y, box[2], 1)) {
      color[3] = 0;
      row += names.contains(color) ? names.at(color) : '?';
    }
  }
  return rows;
}

GLint integer_of(GLenum name) {
  std::array<GLint, 64> values{-1};
  glGetIntegerv(name, values.data());
  return values[0];
}

void use_pixel_coordinates() {
  std::array<GLint, 4> box{};
  glGetIntegerv(GL_VIEWPORT, box.data());
  glMatrixMode(GL_PROJECTION);
  glLoadIdentity();
  glOrtho(0, box[2], 0, box[3], -1, 1);
  glMatrixMode(GL_MODELVIEW);
}

GLuint new_texture(GLenum target) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(target, texture);
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return texture;
}

void draw_whole_quad(float z) {
  glBegin(GL_TRIANGLE_STRIP);
  for (const float t : {0.0F, 1.0F}) {
    for (const float s : {0.0F, 1.0F}) {
      glTexCoord2f(s, t);
      glVertex3f(2 * s - 1, 2 * t - 1, z);
    }
  }
  glEnd();
}

GLuint use_program(const char* vertex, const char* fragment) {
  const GLuint program = glCreateProgram();
  for (const auto& [stage, text] :
       {std::pair(GL_VERTEX_SHADER, vertex), {GL_FRAGMENT_SHADER, fragment}}) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    std::array<char, 512> log{};
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    EXPECT_STREQ(log.data(), "");
    glAttachShader(program, shader);
  }
  glBindAttribLocation(program, 0, "position");
  glLinkProgram(program);
  glUseProgram(program);
  return program;
}

void draw_with_program() {
  constexpr std::array<float, 8> corners{-1, -1, 1, -1, -1, 1, 1, 1};
  GLuint array = 0;
  GLuint buffer = 0;
  glGenVertexArrays(1, &array);
  glBindVertexArray(array);
  glGenBuffers(1, &buffer);
  glBindBuffer(GL_ARRAY_BUFFER, buffer);
  glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners.data(), GL_STATIC_DRAW);
  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
  glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
  glDeleteVertexArrays(1, &array);
  glDeleteBuffers(1, &buffer);
}

}  // namespace touchstone::test
