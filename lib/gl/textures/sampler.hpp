// The parameters of sampling, which a texture has and a sampler object overrides.
#pragma once

#include <optional>

#include "gl/context/numbers.hpp"
#include "gl/pixels/pixel.hpp"

namespace touchstone::gl {

inline constexpr float max_anisotropy = 16;
inline constexpr float max_level_bias = 16;

/// How the integers of a command stand for a border color.
enum class BorderNumbers : std::uint8_t { normalized, as_they_are };

struct SamplerParameters {
  /// False if `name` is not one of these. Raises the error of a bad value.
  bool set(const Context& c, GLenum name, const Numbers& numbers, BorderNumbers border);
  /// None if `name` is not one of these.
  [[nodiscard]] std::optional<Values> get(GLenum name, BorderNumbers border) const;

  GLenum min_filter = GL_NEAREST_MIPMAP_LINEAR;
  GLenum mag_filter = GL_LINEAR;
  std::array<GLenum, 3> wraps{GL_REPEAT, GL_REPEAT, GL_REPEAT};
  Pixel border_color{};
  float min_lod = -1000;
  float max_lod = 1000;
  float lod_bias = 0;
  float anisotropy = 1;
  GLenum compare_mode = GL_NONE;
  GLenum compare_function = GL_LEQUAL;
  GLenum srgb_decode = GL_DECODE_EXT;
};

/// Null if the unit has no sampler object bound.
const SamplerParameters* bound_sampler(Context& c, int unit);

}  // namespace touchstone::gl
