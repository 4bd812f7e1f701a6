// Arrays of one attribute's values, in any of OpenGL's formats.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <span>
#include <vector>

#include "gl/vertices/attributes.hpp"

namespace touchstone::gl {

struct AttributeFormat {
  GLint size = 4;  ///< From 1 to 4, or GL_BGRA.
  GLenum type = GL_FLOAT;
  bool normalized = false;
  bool integer = false;  ///< From glVertexAttribIPointer.

  [[nodiscard]] std::size_t bytes() const;
};

bool is_packed(GLenum type);

/// The format of a Vec4 that holds floats, or the bits of GL_INT or GL_UNSIGNED_INT.
constexpr AttributeFormat vec4_format(GLenum type = GL_FLOAT) {
  return {.type = type, .integer = type != GL_FLOAT};
}

struct AttributeArray {
  const std::byte* data = nullptr;
  std::size_t bytes = 0;   ///< Those that may be read.
  std::size_t stride = 0;  ///< With 0, one element serves for all.
  AttributeFormat format{};
  GLuint divisor = 0;

  [[nodiscard]] bool holds(std::uint32_t index) const {
    return index * stride + format.bytes() <= bytes;
  }
  /// What element() gives: GL_FLOAT, GL_INT or GL_UNSIGNED_INT.
  [[nodiscard]] GLenum element_type() const;
  /// Its components are 0 past the array's end.
  [[nodiscard]] Vec4 element(std::uint32_t index) const;
};

/// An array over `values`, which must outlive it.
AttributeArray array_of(std::span<const Vec4> values, GLenum type = GL_FLOAT);

/// The same with one value for every vertex.
AttributeArray constant_array(const Vec4& value, GLenum type = GL_FLOAT);

/// The vertices of a draw. An attribute that is not `varying` has its current value.
struct VertexSource {
  AttributeSet varying = 0;
  AttributeSet homogeneous = 0;  ///< Those of them whose fourth component may not be 1.
  std::array<AttributeArray, attribute_count> arrays{};

  void set(Attribute attribute, const AttributeArray& array) {
    varying |= bit(attribute);
    if (array.format.size > 3) homogeneous |= bit(attribute);
    arrays[static_cast<int>(attribute)] = array;
  }
  /// Null if the attribute has no array.
  [[nodiscard]] const AttributeArray* find(Attribute attribute) const {
    return (varying & bit(attribute)) != 0 ? &arrays[static_cast<int>(attribute)] : nullptr;
  }
};

/// Calls `use` with each attribute of `set`.
template <typename Use>
void for_each_attribute(AttributeSet set, const Use& use) {
  for (; set != 0; set &= set - 1) use(static_cast<Attribute>(std::countr_zero(set)));
}

/// A copy of some of a source's vertices. Arrays with a divisor are shared, not copied.
class GatheredVertices {
 public:
  GatheredVertices(const VertexSource& from, std::span<const std::uint32_t> numbers);
  GatheredVertices(const GatheredVertices&) = delete;
  GatheredVertices& operator=(const GatheredVertices&) = delete;

  [[nodiscard]] const VertexSource& source() const { return source_; }

 private:
  std::vector<Vec4> values_;
  VertexSource source_;
};

}  // namespace touchstone::gl
