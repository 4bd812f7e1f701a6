// The names of textures, and what each unit has bound.
#include <algorithm>

#include "core/mips.hpp"
#include "gl/context/binding.hpp"
#include "gl/context/chapter.hpp"
#include "gl/framebuffers/framebuffer.hpp"
#include "gl/textures/texture.hpp"

namespace touchstone::gl {
namespace {

using Textures = Names<TextureObject>;
using ForEachTarget = std::array<std::shared_ptr<TextureObject>, texture_targets.size()>;

ForEachTarget unnamed_textures() {
  ForEachTarget textures;
  std::ranges::transform(texture_targets, textures.begin(), [](const TextureTarget& target) {
    return std::make_shared<TextureObject>(target);
  });
  return textures;
}

struct TextureUnits {
  ForEachTarget defaults = unnamed_textures();
  ForEachTarget proxies = unnamed_textures();
  std::array<ForEachTarget, max_combined_texture_units> bound{};  ///< Null for the default.
};

std::size_t index_of(const TextureTarget& target) { return &target - texture_targets.data(); }

template <GLenum target>
Values binding(Context& c) {
  return bound_texture(c, texture_target(c, target), c.active_texture).name;
}

// The bindings, and the parameters of all that is bound.
Replay save_units(Context& c) {
  const auto& units = c.state<TextureUnits>();
  std::vector<std::pair<std::shared_ptr<TextureObject>, TextureParameters>> parameters;
  const auto save = [&](const ForEachTarget& textures) {
    for (const auto& texture : textures) {
      if (texture) parameters.emplace_back(texture, texture->parameters);
    }
  };
  save(units.defaults);
  std::ranges::for_each(units.bound, save);
  return [bound = units.bound, parameters, active = c.active_texture](Context& later) {
    for (const auto& [texture, saved_parameters] : parameters)
      texture->parameters = saved_parameters;
    later.active_texture = active;
    for (ForEachTarget& unit : later.state<TextureUnits>().bound = bound) {
      for (auto& texture : unit) {
        const bool is_deleted = texture && later.shared<Textures>().find(texture->name) != texture;
        if (is_deleted) texture = nullptr;
      }
    }
  };
}

const Chapter units_chapter{{
    .values = {{GL_ACTIVE_TEXTURE,
                [](Context& c) { return Values(GL_TEXTURE0 + c.active_texture); }},
               {GL_TEXTURE_BINDING_1D, binding<GL_TEXTURE_1D>},
               {GL_TEXTURE_BINDING_2D, binding<GL_TEXTURE_2D>},
               {GL_TEXTURE_BINDING_3D, binding<GL_TEXTURE_3D>},
               {GL_TEXTURE_BINDING_CUBE_MAP, binding<GL_TEXTURE_CUBE_MAP>},
               {GL_TEXTURE_BINDING_RECTANGLE, binding<GL_TEXTURE_RECTANGLE>},
               {GL_TEXTURE_BINDING_1D_ARRAY, binding<GL_TEXTURE_1D_ARRAY>},
               {GL_TEXTURE_BINDING_2D_ARRAY, binding<GL_TEXTURE_2D_ARRAY>},
               {GL_TEXTURE_BINDING_2D_MULTISAMPLE, binding<GL_TEXTURE_2D_MULTISAMPLE>},
               {GL_TEXTURE_BINDING_2D_MULTISAMPLE_ARRAY, binding<GL_TEXTURE_2D_MULTISAMPLE_ARRAY>},
               {GL_TEXTURE_BINDING_BUFFER, binding<GL_TEXTURE_BUFFER>},
               constant<max_side>(GL_MAX_TEXTURE_SIZE),
               constant<max_layers>(GL_MAX_3D_TEXTURE_SIZE),
               constant<max_side>(GL_MAX_CUBE_MAP_TEXTURE_SIZE),
               constant<max_side>(GL_MAX_RECTANGLE_TEXTURE_SIZE),
               constant<max_layers>(GL_MAX_ARRAY_TEXTURE_LAYERS)},
    .groups = {{GL_TEXTURE_BIT, save_units}},
    .objects = {{GL_TEXTURE,
                 [](Context& c, GLuint name) -> Object* {
                   return c.shared<Textures>().find(name).get();
                 }}},
}};

}  // namespace

const TextureTarget& texture_target(const Context& c, GLenum name) {
  const auto* found = std::ranges::find(texture_targets, name, &TextureTarget::name);
  require_enum(found != texture_targets.end() && c.has_enum(name), name);
  return *found;
}

TextureObject& bound_texture(Context& c, const TextureTarget& target, int unit) {
  const auto& units = c.state<TextureUnits>();
  const std::shared_ptr<TextureObject>& named = units.bound[unit][index_of(target)];
  return named ? *named : *units.defaults[index_of(target)];
}

ImageTarget find_image_target(const Context& c, GLenum name) {
  if (const GLenum face = name - GL_TEXTURE_CUBE_MAP_POSITIVE_X; face < cube_faces) {
    return {&texture_target(c, GL_TEXTURE_CUBE_MAP), static_cast<int>(face)};
  }
  require_enum(!is_one_of(name, GL_NONE, GL_TEXTURE_CUBE_MAP) && c.has_enum(name), name);
  const auto* proxied = std::ranges::find(texture_targets, name, &TextureTarget::proxy);
  if (proxied != texture_targets.end()) return {.target = proxied, .is_proxy = true};
  return {&texture_target(c, name)};
}

TextureObject& texture_of(Context& c, const ImageTarget& target) {
  if (target.is_proxy) return *c.state<TextureUnits>().proxies[index_of(*target.target)];
  return bound_texture(c, *target.target, c.active_texture);
}

void require_level(const TextureTarget& target, GLint level) {
  const int count = target.has_mips() ? full_level_count({target.longest_side(), 1}) : 1;
  require(level >= 0 && level < count, GL_INVALID_VALUE, "the level is out of range");
}

void glActiveTexture(Context& c, GLenum texture) {
  require_enum(texture - GL_TEXTURE0 < max_combined_texture_units, texture);
  c.active_texture = static_cast<int>(texture - GL_TEXTURE0);
}

void glGenTextures(Context& c, GLsizei n, GLuint* textures) {
  c.shared<Textures>().generate(n, textures);
}

void glDeleteTextures(Context& c, GLsizei n, const GLuint* textures) {
  for (const GLuint name : array_argument(n, textures)) {
    const std::shared_ptr<TextureObject> deleted = c.shared<Textures>().erase(name);
    if (!deleted) continue;
    for (ForEachTarget& unit : c.state<TextureUnits>().bound) {
      std::ranges::replace(unit, deleted, nullptr);
    }
    detach(c, *deleted);
  }
}

GLboolean glIsTexture(Context& c, GLuint texture) {
  return c.shared<Textures>().find(texture) != nullptr;
}

void glBindTexture(Context& c, GLenum target, GLuint texture) {
  const TextureTarget& kind = texture_target(c, target);
  std::shared_ptr<TextureObject> chosen;
  if (texture != 0) chosen = object_to_bind<TextureObject>(c, texture, kind);
  require(!chosen || &chosen->target == &kind, GL_INVALID_OPERATION,
          "the texture has another target");
  c.state<TextureUnits>().bound[c.active_texture][index_of(kind)] = std::move(chosen);
}

GLboolean glAreTexturesResident(Context& c, GLsizei n, const GLuint* textures,
                                GLboolean* /*residences*/) {
  for (const GLuint name : array_argument(n, textures)) {
    require(glIsTexture(c, name), GL_INVALID_VALUE, "there is no such texture");
  }
  return GL_TRUE;
}

void glPrioritizeTextures(Context& c, GLsizei n, const GLuint* textures,
                          const GLfloat* priorities) {
  const std::span names = array_argument(n, textures);
  for (std::size_t i = 0; i < names.size() && priorities != nullptr; ++i) {
    const std::shared_ptr<TextureObject> texture = c.shared<Textures>().find(names[i]);
    if (texture) texture->parameters.priority = clamp_unit(priorities[i]);
  }
}

}  // namespace touchstone::gl
