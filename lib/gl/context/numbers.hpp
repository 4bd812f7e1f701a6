// The arguments and results of commands that come in several types.
#pragma once

#include <concepts>
#include <initializer_list>
#include <iterator>
#include <type_traits>
#include <vector>

#include "gl/context/types.hpp"

namespace touchstone::gl {

/// How many numbers go with a parameter's name, as 4 do with GL_FOG_COLOR. Most have 1.
int parameter_count(GLenum pname);

/// The nearest int, or 0 for NaN.
GLint nearest_int(double value);

/// `value` kept from 0 to 1, or 0 for NaN.
template <std::floating_point Real>
constexpr Real clamp_unit(Real value) {
  return value > 0 ? (value < 1 ? value : 1) : 0;
}

/// The numbers that a member of a family was given, such as the three of glColor3ub.
struct Numbers {
  const void* data;  ///< Null only if the command's `count` is not above 0.
  GLenum type;       ///< From GL_BYTE to GL_DOUBLE.
  /// The digit in the command's name, or else how many scalars it takes. Where neither says, as in
  /// glLightfv, it is 0. For a matrix, the columns.
  int size;
  int rows;        ///< For glUniformMatrix; otherwise 1.
  bool is_vector;  ///< Whether the caller passed a pointer.

  /// As it is.
  [[nodiscard]] double operator[](std::size_t index) const;
  [[nodiscard]] float real(std::size_t index = 0) const {
    return type == GL_FLOAT ? static_cast<const float*>(data)[index]
                            : static_cast<float>((*this)[index]);
  }
  /// Rounded, if it is a float.
  [[nodiscard]] GLint integer(std::size_t index = 0) const;
  [[nodiscard]] GLenum name(std::size_t index = 0) const {
    return static_cast<GLenum>(integer(index));
  }
  /// As a color or normal: an integer's whole range becomes 0..1, or -1..1 if it is signed.
  [[nodiscard]] float normalized(std::size_t index = 0) const;

  /// `size` of them, or four if that is 0, over (0, 0, 0, 1).
  [[nodiscard]] Vec4 vec4() const;
  [[nodiscard]] Vec4 normalized_vec4() const;

  /// Raises GL_INVALID_ENUM if `pname` takes several numbers and the command only one.
  void require_enough_for(GLenum pname) const;
};

/// What a query answers, before it has a type. It converts from a number or an array of them.
struct Values {
  enum class Kind : std::uint8_t {
    integer,     ///< Also booleans, enums and masks.
    real,        ///< Rounded when asked for as an integer.
    normalized,  ///< Colors, normals and depths: -1..1 becomes an integer's whole range.
  };

  template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Values(Number number)  // NOLINT(google-explicit-constructor)
      : numbers{static_cast<double>(number)}, kind(kind_of<Number>) {}
  template <typename Array, typename Number = typename Array::value_type>
  Values(const Array& array)  // NOLINT(google-explicit-constructor)
      : numbers(std::begin(array), std::end(array)), kind(kind_of<Number>) {}

  std::vector<double> numbers;
  Kind kind;

 private:
  template <typename Number>
  static constexpr Kind kind_of = std::is_floating_point_v<Number> ? Kind::real : Kind::integer;
};

/// The same values, of Kind::normalized.
Values as_color(Values values);

/// Where a member of a family of queries puts its answer.
struct Results {
  void* data;
  GLenum type;  ///< GL_BOOL, GL_INT64_ARB, GL_UNSIGNED_INT64_ARB, or as in Numbers.

  /// Converts as the specification's chapter on queries says. With a null `data` it does nothing.
  void set(const Values& values) const;
};

/// Hands over a string as glGetShaderInfoLog does: cut to fit, ended by a zero, and with the length
/// written, where each pointer is not null. Raises GL_INVALID_VALUE for a negative `room`.
void give_string(const char* text, GLsizei room, GLsizei* length, GLchar* out);

}  // namespace touchstone::gl
