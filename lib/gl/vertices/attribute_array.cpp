#include "gl/vertices/attribute_array.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "gl/context/errors.hpp"
#include "gl/context/numbers.hpp"
#include "program/scalar.hpp"

namespace touchstone::gl {
namespace {

std::size_t component_bytes(GLenum type) {
  if (is_one_of(type, GL_BYTE, GL_UNSIGNED_BYTE)) return 1;
  if (is_one_of(type, GL_SHORT, GL_UNSIGNED_SHORT, GL_HALF_FLOAT, GL_HALF_FLOAT_OES)) return 2;
  return type == GL_DOUBLE ? 8 : 4;
}

int component_count(const AttributeFormat& format) {
  return format.size == GL_BGRA ? 4 : format.size;
}

float packed_component(std::uint32_t word, int index, const AttributeFormat& format) {
  const int bits = index == 3 ? 2 : 10;
  const std::uint32_t at_top = word << (32 - bits - 10 * index);
  const bool is_signed = format.type == GL_INT_2_10_10_10_REV;
  const auto value = is_signed
                         ? static_cast<float>(static_cast<std::int32_t>(at_top) >> (32 - bits))
                         : static_cast<float>(at_top >> (32 - bits));
  const auto most = static_cast<float>((1 << (is_signed ? bits - 1 : bits)) - 1);
  return format.normalized ? std::max(value / most, -1.0F) : value;
}

template <typename Number>
Number load(const std::byte* element, int index) {
  Number number;
  std::memcpy(&number, element + index * sizeof number, sizeof number);
  return number;
}

template <typename Number>
float plain_component(const std::byte* element, int index, const AttributeFormat& format) {
  const auto number = load<Number>(element, index);
  if (format.integer) return std::bit_cast<float>(static_cast<std::uint32_t>(number));
  return format.normalized ? Numbers{&number, format.type, 1, 1, false}.normalized()
                           : static_cast<float>(number);
}

float component(const std::byte* element, int index, const AttributeFormat& format) {
  switch (format.type) {
    case GL_BYTE:
      return plain_component<GLbyte>(element, index, format);
    case GL_UNSIGNED_BYTE:
      return plain_component<GLubyte>(element, index, format);
    case GL_SHORT:
      return plain_component<GLshort>(element, index, format);
    case GL_UNSIGNED_SHORT:
      return plain_component<GLushort>(element, index, format);
    case GL_INT:
      return plain_component<GLint>(element, index, format);
    case GL_UNSIGNED_INT:
      return plain_component<GLuint>(element, index, format);
    case GL_FLOAT:
      return load<float>(element, index);
    case GL_DOUBLE:
      return static_cast<float>(load<double>(element, index));
    case GL_FIXED:
      return static_cast<float>(load<GLint>(element, index)) / 65536;
    case GL_HALF_FLOAT:
    case GL_HALF_FLOAT_OES:
      return std::bit_cast<float>(
          program::compute(program::Op::from_half, {load<std::uint16_t>(element, index)}));
    default:
      return packed_component(load<std::uint32_t>(element, 0), index, format);
  }
}

}  // namespace

bool is_packed(GLenum type) {
  return is_one_of(type, GL_INT_2_10_10_10_REV, GL_UNSIGNED_INT_2_10_10_10_REV);
}

std::size_t AttributeFormat::bytes() const {
  return is_packed(type) ? 4 : component_count(*this) * component_bytes(type);
}

GLenum AttributeArray::element_type() const {
  if (!format.integer) return GL_FLOAT;
  return is_one_of(format.type, GL_BYTE, GL_SHORT, GL_INT) ? GL_INT : GL_UNSIGNED_INT;
}

Vec4 AttributeArray::element(std::uint32_t index) const {
  Vec4 value{0, 0, 0, format.integer ? std::bit_cast<float>(1) : 1};
  const bool is_held = holds(index);
  if (format.type == GL_FLOAT && is_held) {
    for (int i = 0; i < 4; ++i) {
      if (i < format.size) value[i] = load<float>(data + index * stride, i);
    }
    return value;
  }
  for (int i = 0; i < component_count(format); ++i) {
    value[i] = is_held ? component(data + index * stride, i, format) : 0;
  }
  if (format.size == GL_BGRA) std::swap(value[0], value[2]);
  return value;
}

AttributeArray array_of(std::span<const Vec4> values, GLenum type) {
  return {std::as_bytes(values).data(), values.size_bytes(), sizeof(Vec4), vec4_format(type)};
}

AttributeArray constant_array(const Vec4& value, GLenum type) {
  AttributeArray array = array_of({&value, 1}, type);
  array.stride = 0;
  return array;
}

GatheredVertices::GatheredVertices(const VertexSource& from, std::span<const std::uint32_t> numbers)
    : source_(from) {
  values_.reserve(numbers.size() * std::popcount(from.varying));
  for_each_attribute(from.varying, [&](Attribute attribute) {
    const AttributeArray& array = *from.find(attribute);
    if (array.divisor != 0) return;
    for (const std::uint32_t number : numbers) values_.push_back(array.element(number));
    source_.set(attribute, array_of(std::span(values_).last(numbers.size()), array.element_type()));
  });
  source_.homogeneous = from.homogeneous;
}

}  // namespace touchstone::gl
