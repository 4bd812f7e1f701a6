#include "gl/textures/sampler.hpp"

#include <algorithm>

#include "gl/context/chapter.hpp"
#include "gl/context/objects.hpp"

namespace touchstone::gl {
namespace {

struct SamplerObject : Object {
  SamplerParameters parameters{};
};

using SamplerNames = Names<SamplerObject>;

struct SamplerBindings {
  std::array<std::shared_ptr<SamplerObject>, max_combined_texture_units> units{};
};

// These two are null unless `name` is a parameter of that type.
template <typename Parameters>
auto* enum_parameter(Parameters& parameters, GLenum name) {
  if (name == GL_TEXTURE_MIN_FILTER) return &parameters.min_filter;
  if (name == GL_TEXTURE_MAG_FILTER) return &parameters.mag_filter;
  if (name == GL_TEXTURE_WRAP_S) return &parameters.wraps[0];
  if (name == GL_TEXTURE_WRAP_T) return &parameters.wraps[1];
  if (name == GL_TEXTURE_WRAP_R) return &parameters.wraps[2];
  if (name == GL_TEXTURE_COMPARE_MODE) return &parameters.compare_mode;
  if (name == GL_TEXTURE_SRGB_DECODE_EXT) return &parameters.srgb_decode;
  return name == GL_TEXTURE_COMPARE_FUNC ? &parameters.compare_function : nullptr;
}

template <typename Parameters>
auto* real_parameter(Parameters& parameters, GLenum name) {
  if (name == GL_TEXTURE_MIN_LOD) return &parameters.min_lod;
  if (name == GL_TEXTURE_MAX_LOD) return &parameters.max_lod;
  if (name == GL_TEXTURE_LOD_BIAS) return &parameters.lod_bias;
  return name == GL_TEXTURE_MAX_ANISOTROPY ? &parameters.anisotropy : nullptr;
}

bool accepts(GLenum name, GLenum value) {
  const bool is_plain_filter = is_one_of(value, GL_NEAREST, GL_LINEAR);
  switch (name) {
    case GL_TEXTURE_MIN_FILTER:
      return is_plain_filter ||
             (value >= GL_NEAREST_MIPMAP_NEAREST && value <= GL_LINEAR_MIPMAP_LINEAR);
    case GL_TEXTURE_MAG_FILTER:
      return is_plain_filter;
    case GL_TEXTURE_COMPARE_MODE:
      return is_one_of(value, GL_NONE, GL_COMPARE_REF_TO_TEXTURE);
    case GL_TEXTURE_SRGB_DECODE_EXT:
      return is_one_of(value, GL_DECODE_EXT, GL_SKIP_DECODE_EXT);
    case GL_TEXTURE_COMPARE_FUNC:
      return value >= GL_NEVER && value <= GL_ALWAYS;
    default:
      return is_one_of(value, GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP, GL_CLAMP_TO_EDGE,
                       GL_CLAMP_TO_BORDER);
  }
}

std::shared_ptr<SamplerObject> named_sampler(Context& c, GLuint name) {
  std::shared_ptr<SamplerObject> sampler = c.shared<SamplerNames>().find(name);
  require(sampler != nullptr, GL_INVALID_OPERATION, "there is no such sampler");
  return sampler;
}

void set_sampler_parameter(Context& c, GLuint sampler, GLenum name, const Numbers& numbers,
                           BorderNumbers border) {
  SamplerParameters& parameters = named_sampler(c, sampler)->parameters;
  require_enum(c.has_enum(name) && parameters.set(c, name, numbers, border), name);
}

Values sampler_parameter(Context& c, GLuint sampler, GLenum name, BorderNumbers border) {
  const std::optional<Values> values = named_sampler(c, sampler)->parameters.get(name, border);
  require_enum(c.has_enum(name) && values.has_value(), name);
  return *values;
}

const Chapter sampler_chapter{{
    .values = {{GL_SAMPLER_BINDING,
                [](Context& c) {
                  const auto& sampler = c.state<SamplerBindings>().units[c.active_texture];
                  return Values(sampler ? sampler->name : 0);
                }},
               {GL_MAX_TEXTURE_LOD_BIAS, [](Context&) { return Values(max_level_bias); }},
               {GL_MAX_TEXTURE_MAX_ANISOTROPY, [](Context&) { return Values(max_anisotropy); }}},
    .objects = {{GL_SAMPLER,
                 [](Context& c, GLuint name) -> Object* {
                   return c.shared<SamplerNames>().find(name).get();
                 }}},
}};

}  // namespace

bool SamplerParameters::set(const Context& c, GLenum name, const Numbers& numbers,
                            BorderNumbers border) {
  numbers.require_enough_for(name);
  if (GLenum* choice = enum_parameter(*this, name)) {
    require_enum(accepts(name, numbers.name()) && c.has_enum(numbers.name()), numbers.name());
    *choice = numbers.name();
  } else if (float* real = real_parameter(*this, name)) {
    const bool is_anisotropy = real == &anisotropy;
    require(!is_anisotropy || numbers.real() >= 1, GL_INVALID_VALUE, "the anisotropy is under 1");
    *real = is_anisotropy ? std::min(numbers.real(), max_anisotropy) : numbers.real();
  } else if (name == GL_TEXTURE_BORDER_COLOR) {
    for (int i = 0; i < 4; ++i) {
      border_color[i] = border == BorderNumbers::normalized ? numbers.normalized(i) : numbers[i];
    }
  } else {
    return false;
  }
  return true;
}

std::optional<Values> SamplerParameters::get(GLenum name, BorderNumbers border) const {
  if (const GLenum* choice = enum_parameter(*this, name)) return *choice;
  if (const float* real = real_parameter(*this, name)) return *real;
  if (name != GL_TEXTURE_BORDER_COLOR) return std::nullopt;
  if (border == BorderNumbers::normalized) return as_color(border_color);
  Values integers = border_color;
  integers.kind = Values::Kind::integer;
  return integers;
}

const SamplerParameters* bound_sampler(Context& c, int unit) {
  const std::shared_ptr<SamplerObject>& sampler = c.state<SamplerBindings>().units[unit];
  return sampler ? &sampler->parameters : nullptr;
}

void glGenSamplers(Context& c, GLsizei count, GLuint* samplers) {
  auto& names = c.shared<SamplerNames>();
  for (GLuint& name : array_argument(count, samplers)) name = names.obtain(names.reserve())->name;
}

void glDeleteSamplers(Context& c, GLsizei count, const GLuint* samplers) {
  for (const GLuint name : array_argument(count, samplers)) {
    std::ranges::replace(c.state<SamplerBindings>().units, c.shared<SamplerNames>().erase(name),
                         nullptr);
  }
}

GLboolean glIsSampler(Context& c, GLuint sampler) {
  return c.shared<SamplerNames>().find(sampler) != nullptr;
}

void glBindSampler(Context& c, GLuint unit, GLuint sampler) {
  require(unit < max_combined_texture_units, GL_INVALID_VALUE, "there are not so many units");
  c.state<SamplerBindings>().units[unit] = sampler != 0 ? named_sampler(c, sampler) : nullptr;
}

void glSamplerParameter(Context& c, GLuint sampler, GLenum pname, const Numbers& param) {
  set_sampler_parameter(c, sampler, pname, param, BorderNumbers::normalized);
}

void glSamplerParameterI(Context& c, GLuint sampler, GLenum pname, const Numbers& param) {
  set_sampler_parameter(c, sampler, pname, param, BorderNumbers::as_they_are);
}

void glGetSamplerParameter(Context& c, GLuint sampler, GLenum pname, const Results& params) {
  params.set(sampler_parameter(c, sampler, pname, BorderNumbers::normalized));
}

void glGetSamplerParameterI(Context& c, GLuint sampler, GLenum pname, const Results& params) {
  params.set(sampler_parameter(c, sampler, pname, BorderNumbers::as_they_are));
}

}  // namespace touchstone::gl
