// A context of the driver, and the few steps that most of its tests take.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <gmock/gmock.h>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace touchstone::test {

enum class GlKind : std::uint8_t { compatibility, core, es };

struct GlWindow {
  GlKind kind = GlKind::compatibility;
  int width = 8;
  int height = 8;
  int samples = 0;
  void* sharing = nullptr;  ///< The handle of a context whose objects it shares.
  bool srgb = false;
};

/// The driver's surfaceless EGL display, initialized.
void* egl_display();

/// Current from its start, on a pbuffer with alpha, depth and stencil. It fails the test if a GL
/// error is left when it ends.
class GlContext {
 public:
  explicit GlContext(const GlWindow& window = {});
  GlContext(const GlContext&) = delete;
  GlContext& operator=(const GlContext&) = delete;
  ~GlContext();

  [[nodiscard]] void* handle() const { return context_; }
  void swap() const;

 private:
  void* display_;
  void* surface_;
  void* context_;
};

using Bytes4 = std::array<std::uint8_t, 4>;

namespace gl_colors {
inline constexpr Bytes4 none{0, 0, 0, 0};
inline constexpr Bytes4 black{0, 0, 0, 255};
inline constexpr Bytes4 red{255, 0, 0, 255};
inline constexpr Bytes4 green{0, 255, 0, 255};
inline constexpr Bytes4 blue{0, 0, 255, 255};
inline constexpr Bytes4 white{255, 255, 255, 255};
inline constexpr std::array four_colors{red, green, blue, white};
}  // namespace gl_colors

/// From the read buffer, in window coordinates.
Bytes4 pixel_at(int x, int y);
/// A rectangle from its bottom row up.
std::vector<Bytes4> pixels_in(int x, int y, int width, int height);

/// The viewport's rows from the top, with a letter for each pixel: `.` for black, `r`, `g`, `b`,
/// `w` for white, and `?` for anything else.
std::vector<std::string> letters();

/// The first number that glGetIntegerv gives, or -1 if it fails.
GLint integer_of(GLenum name);
/// Makes object coordinates those of the viewport's pixels.
void use_pixel_coordinates();

/// A new texture, which is bound, with nearest filters.
GLuint new_texture(GLenum target = GL_TEXTURE_2D);
/// Covers the viewport with fixed function, and texture coordinates from 0 to 1.
void draw_whole_quad(float z = 0);
/// Links and uses a program. Its attribute 0 is named `position`.
GLuint use_program(const char* vertex, const char* fragment);
/// Covers the viewport, by attribute 0.
void draw_with_program();

}  // namespace touchstone::test

/// Runs `call`, which must be the first to raise an error, and must raise `error`.
#define EXPECT_GL_ERROR(error, call) \
  EXPECT_EQ(glGetError() != GL_NO_ERROR ? GL_NONE : ((call), glGetError()), GLenum{error})
