// The uniforms that hold OpenGL's own state, such as gl_LightSource, and those of the entry points.
#pragma once

#include <functional>
#include <string_view>

#include "gl/draw/shading.hpp"

namespace touchstone::gl {

/// Each scalar, vector or column of a uniform has a slot to itself.
inline constexpr std::size_t slot_words = 4;

struct DrawState {
  Context& c;
  const ShadingRequest& request;
};

/// Writes one slot after another.
struct Slots {
  std::uint32_t* next;

  template <typename... Values>
  void put(const Values&... values) {
    (put_one(values), ...);
  }

 private:
  void put_one(const Vec4& value);
  void put_one(float value) { put_one(Vec4{value}); }
};

/// Writes one element of a uniform, or all of one that is no array.
using BuiltInUniform = std::function<void(const DrawState&, int element, Slots)>;

/// `name` must be one.
BuiltInUniform built_in_uniform(std::string_view name);

}  // namespace touchstone::gl
