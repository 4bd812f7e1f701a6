#include "gl/shaders/type_enums.hpp"

namespace touchstone::gl {
namespace {

using glsl::Base;
using glsl::Type;

GLenum sampler_enum(const glsl::SamplerKind& kind) {
  if (kind.multisampled) {
    const GLenum numbers = kind.texel == Base::real ? 0 : kind.texel == Base::integer ? 1 : 2;
    return (kind.layered ? GL_SAMPLER_2D_MULTISAMPLE_ARRAY : GL_SAMPLER_2D_MULTISAMPLE) + numbers;
  }
  // For each dimension, the sampler of floats, of shadows, of ints and of uints. Arrays come last.
  constexpr std::array<std::array<GLenum, 4>, 8> enums{{
      {GL_SAMPLER_1D, GL_SAMPLER_1D_SHADOW, GL_INT_SAMPLER_1D, GL_UNSIGNED_INT_SAMPLER_1D},
      {GL_SAMPLER_2D, GL_SAMPLER_2D_SHADOW, GL_INT_SAMPLER_2D, GL_UNSIGNED_INT_SAMPLER_2D},
      {GL_SAMPLER_3D, 0, GL_INT_SAMPLER_3D, GL_UNSIGNED_INT_SAMPLER_3D},
      {GL_SAMPLER_CUBE, GL_SAMPLER_CUBE_SHADOW, GL_INT_SAMPLER_CUBE, GL_UNSIGNED_INT_SAMPLER_CUBE},
      {GL_SAMPLER_2D_RECT, GL_SAMPLER_2D_RECT_SHADOW, GL_INT_SAMPLER_2D_RECT,
       GL_UNSIGNED_INT_SAMPLER_2D_RECT},
      {GL_SAMPLER_BUFFER, 0, GL_INT_SAMPLER_BUFFER, GL_UNSIGNED_INT_SAMPLER_BUFFER},
      {GL_SAMPLER_1D_ARRAY, GL_SAMPLER_1D_ARRAY_SHADOW, GL_INT_SAMPLER_1D_ARRAY,
       GL_UNSIGNED_INT_SAMPLER_1D_ARRAY},
      {GL_SAMPLER_2D_ARRAY, GL_SAMPLER_2D_ARRAY_SHADOW, GL_INT_SAMPLER_2D_ARRAY,
       GL_UNSIGNED_INT_SAMPLER_2D_ARRAY},
  }};
  const auto& row = enums[static_cast<std::size_t>(kind.dimension) + (kind.layered ? 6 : 0)];
  return row[kind.shadow ? 1 : kind.texel == Base::real ? 0 : kind.texel == Base::integer ? 2 : 3];
}

}  // namespace

GLenum type_enum(const Type& type) {
  if (type.base == Base::sampler) return sampler_enum(type.sampler);
  constexpr std::array<std::array<GLenum, 3>, 3> matrices{{
      {GL_FLOAT_MAT2, GL_FLOAT_MAT2x3, GL_FLOAT_MAT2x4},
      {GL_FLOAT_MAT3x2, GL_FLOAT_MAT3, GL_FLOAT_MAT3x4},
      {GL_FLOAT_MAT4x2, GL_FLOAT_MAT4x3, GL_FLOAT_MAT4},
  }};
  if (type.columns > 1) return matrices[type.columns - 2][type.rows - 2];
  constexpr std::array<std::array<GLenum, 2>, 4> scalars_and_pairs{
      {{GL_BOOL, GL_BOOL_VEC2},
       {GL_INT, GL_INT_VEC2},
       {GL_UNSIGNED_INT, GL_UNSIGNED_INT_VEC2},
       {GL_FLOAT, GL_FLOAT_VEC2}}};
  const auto [scalar, pair] =
      scalars_and_pairs[static_cast<int>(type.base) - static_cast<int>(Base::boolean)];
  return type.rows == 1 ? scalar : pair + type.rows - 2;
}

}  // namespace touchstone::gl
