#include "gl/context/numbers.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/invariant.hpp"
#include "gl/context/errors.hpp"

namespace touchstone::gl {
namespace {

// Calls `use` with a zero of the type.
template <typename Use>
auto with_type(GLenum type, const Use& use) {
  switch (type) {
    case GL_BYTE:
      return use(GLbyte{});
    case GL_UNSIGNED_BYTE:
      return use(GLubyte{});
    case GL_SHORT:
      return use(GLshort{});
    case GL_UNSIGNED_SHORT:
      return use(GLushort{});
    case GL_INT:
      return use(GLint{});
    case GL_UNSIGNED_INT:
      return use(GLuint{});
    case GL_INT64_ARB:
      return use(GLint64{});
    case GL_UNSIGNED_INT64_ARB:
      return use(GLuint64{});
    case GL_FLOAT:
      return use(GLfloat{});
    case GL_DOUBLE:
      return use(GLdouble{});
    default:
      unreachable();
  }
}

template <typename Integer>
Integer nearest(double value) {
  using Range = std::numeric_limits<Integer>;
  if (std::isnan(value)) return 0;
  if (value <= static_cast<double>(Range::min())) return Range::min();
  if (value >= static_cast<double>(Range::max())) return Range::max();
  return static_cast<Integer>(std::round(value));
}

template <typename Number>
float to_normalized(Number number) {
  if constexpr (std::is_floating_point_v<Number>) {
    return static_cast<float>(number);
  } else {
    const auto most = static_cast<double>(std::numeric_limits<Number>::max());
    return static_cast<float>(std::max(static_cast<double>(number) / most, -1.0));
  }
}

template <typename Number>
Number to_result(double value, Values::Kind kind) {
  if constexpr (std::is_floating_point_v<Number>) {
    return static_cast<Number>(value);
  } else {
    switch (kind) {
      case Values::Kind::integer:  // A mask keeps its bits.
        return value >= 0 && value <= std::numeric_limits<GLuint>::max()
                   ? static_cast<Number>(static_cast<GLint64>(value))
                   : nearest<Number>(value);
      case Values::Kind::real:
        return nearest<Number>(value);
      case Values::Kind::normalized:
        using Widest = std::conditional_t<(sizeof(Number) > sizeof(GLint)), GLint, Number>;
        return nearest<Widest>(std::trunc(value * std::numeric_limits<Widest>::max()));
    }
    unreachable();
  }
}

template <typename Convert>
[[gnu::flatten]] Vec4 to_vec4(const Numbers& numbers, const Convert& convert) {
  return with_type(numbers.type, [&]<typename Number>(Number) {
    const auto* given = static_cast<const Number*>(numbers.data);
    const int size = numbers.size == 0 ? 4 : numbers.size;
    return Vec4{convert(given[0]), size > 1 ? convert(given[1]) : 0,
                size > 2 ? convert(given[2]) : 0, size > 3 ? convert(given[3]) : 1};
  });
}

}  // namespace

int parameter_count(GLenum pname) {
  if (is_one_of(pname, GL_SPOT_DIRECTION, GL_COLOR_INDEXES, GL_POINT_DISTANCE_ATTENUATION))
    return 3;
  return is_one_of(pname, GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR, GL_EMISSION, GL_AMBIENT_AND_DIFFUSE,
                   GL_POSITION, GL_LIGHT_MODEL_AMBIENT, GL_FOG_COLOR, GL_TEXTURE_ENV_COLOR,
                   GL_OBJECT_PLANE, GL_EYE_PLANE, GL_TEXTURE_BORDER_COLOR, GL_TEXTURE_SWIZZLE_RGBA,
                   GL_COLOR)
             ? 4
             : 1;
}

GLint nearest_int(double value) { return nearest<GLint>(value); }

double Numbers::operator[](std::size_t index) const {
  return with_type(type, [&]<typename Number>(Number) {
    return static_cast<double>(static_cast<const Number*>(data)[index]);
  });
}

GLint Numbers::integer(std::size_t index) const {
  return type == GL_UNSIGNED_INT ? static_cast<GLint>(static_cast<const GLuint*>(data)[index])
                                 : nearest_int((*this)[index]);
}

float Numbers::normalized(std::size_t index) const {
  return with_type(type, [&]<typename Number>(Number) {
    return to_normalized(static_cast<const Number*>(data)[index]);
  });
}

Vec4 Numbers::vec4() const {
  return to_vec4(*this, [](auto number) { return static_cast<float>(number); });
}

Vec4 Numbers::normalized_vec4() const {
  return to_vec4(*this, [](auto number) { return to_normalized(number); });
}

void Numbers::require_enough_for(GLenum pname) const {
  require_enum(is_vector || parameter_count(pname) == 1, pname);
}

Values as_color(Values values) {
  values.kind = Values::Kind::normalized;
  return values;
}

void Results::set(const Values& values) const {
  if (data == nullptr) return;
  if (type == GL_BOOL) {
    std::ranges::transform(values.numbers, static_cast<GLboolean*>(data),
                           [](double value) { return value != 0; });
    return;
  }
  with_type(type, [&]<typename Number>(Number) {
    std::ranges::transform(values.numbers, static_cast<Number*>(data),
                           [&](double value) { return to_result<Number>(value, values.kind); });
  });
}

void give_string(const char* text, GLsizei room, GLsizei* length, GLchar* out) {
  require(room >= 0, GL_INVALID_VALUE, "the buffer's size is negative");
  std::size_t written = 0;
  if (room > 0 && out != nullptr) {
    written = std::min(std::strlen(text), static_cast<std::size_t>(room) - 1);
    std::memcpy(out, text, written);
    out[written] = 0;
  }
  if (length != nullptr) *length = static_cast<GLsizei>(written);
}

}  // namespace touchstone::gl
