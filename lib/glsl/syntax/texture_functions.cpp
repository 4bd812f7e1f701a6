// The texture functions. Their names are made of parts, and their parameters follow from those.
#include <algorithm>
#include <array>

#include "glsl/refuse.hpp"
#include "glsl/spirv/fold.hpp"
#include "glsl/syntax/typing.hpp"
#include "glsl/text/prefix.hpp"

namespace touchstone::glsl {
namespace {

using Level = LookUp::Level;

struct Name {
  LookUp look_up;
  std::optional<SamplerKind> sampler{};  ///< An old name, such as shadow2DProj, says which.
};

std::optional<Dimension> take_dimension(std::string_view& text) {
  if (take(text, "1D")) return Dimension::line;
  if (take(text, "2DRect")) return Dimension::rectangle;
  if (take(text, "2D")) return Dimension::plane;
  if (take(text, "3D")) return Dimension::volume;
  if (take(text, "Cube")) return Dimension::cube;
  return std::nullopt;
}

/// Whether `language` has an old name that ends with `suffix`.
bool has_old_name(const Language& language, const Name& name, std::string_view suffix) {
  const auto [dimension, layered, shadow, texel, multisampled] = *name.sampler;
  if (layered && !language.has(Extension::texture_array)) return false;
  const Level level = name.look_up.level;
  const bool has_lod = language.has(Extension::shader_texture_lod);
  if (shadow && (dimension == Dimension::volume || dimension == Dimension::cube)) return false;
  if (!language.version.es) {
    if (dimension == Dimension::rectangle && !language.has(Extension::texture_rectangle))
      return false;
    if (level == Level::gradients) return has_lod && suffix == "ARB";
    return suffix.empty() && (level == Level::implicit || has_lod || language.has(glsl_130) ||
                              language.stage == ShaderStage::vertex);
  }
  if (language.has(glsl_130) || dimension == Dimension::line || dimension == Dimension::rectangle ||
      (dimension == Dimension::volume && !language.has(Extension::texture_3d))) {
    return false;
  }
  if (shadow) {
    return language.has(Extension::shadow_samplers) && suffix == "EXT" && level == Level::implicit;
  }
  if (suffix == "EXT") return has_lod && level != Level::implicit;
  return suffix.empty() && (level == Level::implicit ||
                            (level == Level::given && language.stage == ShaderStage::vertex));
}

std::optional<Name> read_name(const Language& language, std::string_view text) {
  Name name;
  LookUp& look_up = name.look_up;
  if (take(text, "textureSize")) {
    look_up.kind = LookUp::Kind::size;
  } else if (take(text, "texelFetch")) {
    look_up.kind = LookUp::Kind::fetch;
  } else {
    const bool shadow = take(text, "shadow");
    if (!shadow && !take(text, "texture")) return std::nullopt;
    if (const auto dimension = take_dimension(text))
      name.sampler = {*dimension, take(text, "Array"), shadow};
    if (shadow && !name.sampler) return std::nullopt;
    look_up.projects = take(text, "Proj");
    look_up.level = take(text, "Lod")    ? Level::given
                    : take(text, "Grad") ? Level::gradients
                                         : Level::implicit;
  }
  if (name.sampler) return has_old_name(language, name, text) ? std::optional(name) : std::nullopt;
  look_up.offset = look_up.kind != LookUp::Kind::size && take(text, "Offset");
  return text.empty() && language.has(glsl_130) ? std::optional(name) : std::nullopt;
}

/// Not every name takes every kind of sampler.
bool suits(const LookUp& look_up, const SamplerKind& sampler) {
  const bool cube = sampler.dimension == Dimension::cube;
  if (sampler.multisampled || sampler.dimension == Dimension::buffer) {
    return look_up.kind != LookUp::Kind::sample && !look_up.offset;
  }
  if (look_up.kind == LookUp::Kind::fetch) return !cube && !sampler.shadow;
  const bool full = sampler.shadow && sampler.coordinates() + sampler.layered == 3;
  return !(look_up.projects && (cube || sampler.layered)) && !(look_up.offset && cube) &&
         !(look_up.level == Level::given && (full || sampler.dimension == Dimension::rectangle));
}

/// Without a bias. `position` is the number of components of the second argument.
std::vector<Type> parameters(const LookUp& look_up, const Type& sampler, int position) {
  const SamplerKind& kind = sampler.sampler;
  const int dimensions = kind.coordinates();
  std::vector<Type> types{sampler};
  int needed = dimensions + kind.layered;
  if (look_up.kind == LookUp::Kind::sample) {
    if (kind.shadow) needed = std::max(needed, 2) + 1;
    if (look_up.projects) needed = position == 4 ? 4 : needed + 1;
    types.push_back({Base::real, needed});
    if (look_up.level == Level::given) types.push_back(float_type);
    if (look_up.level == Level::gradients) types.insert(types.end(), 2, {Base::real, dimensions});
  } else {
    if (look_up.kind == LookUp::Kind::fetch) types.push_back({Base::integer, needed});
    if (kind.has_levels() || (kind.multisampled && look_up.kind == LookUp::Kind::fetch))
      types.push_back(int_type);
  }
  if (look_up.offset) types.push_back({Base::integer, dimensions});
  return types;
}

Type result_of(const Language& language, const Name& name, const SamplerKind& kind) {
  if (name.look_up.kind == LookUp::Kind::size) {
    return {Base::integer,
            (kind.dimension == Dimension::cube ? 2 : kind.coordinates()) + kind.layered};
  }
  return {kind.texel, kind.shadow && (!name.sampler || language.version.es) ? 1 : 4};
}

}  // namespace

bool is_texture_function(const Language& language, std::string_view name) {
  return read_name(language, name).has_value();
}

std::optional<Expression> texture_call(const Language& language, std::string_view text,
                                       Expressions& arguments) {
  std::optional<Name> name = read_name(language, text);
  if (!name || arguments.empty()) return std::nullopt;
  LookUp& look_up = name->look_up;
  const Type sampler = arguments[0].type.with_length(0);
  const SamplerKind& kind = sampler.sampler;
  if (sampler.base != Base::sampler || name->sampler.value_or(kind) != kind ||
      !suits(look_up, kind)) {
    return std::nullopt;
  }
  std::vector<Type> wanted =
      parameters(look_up, sampler, arguments.size() > 1 ? arguments[1].type.rows : 0);
  const std::size_t last = wanted.size() - 1;
  if (arguments.size() > wanted.size() && look_up.kind == LookUp::Kind::sample &&
      look_up.level == Level::implicit && language.stage == ShaderStage::fragment &&
      kind.has_levels()) {
    look_up.level = Level::biased;
    wanted.push_back(float_type);
  }
  if (!fit(language, arguments, wanted)) return std::nullopt;
  if (look_up.offset) {
    if (!arguments[last].constant) refuse("the offset of `{}` must be constant", text);
    arguments[last] = literal(wanted[last], fold(arguments[last]));
  }
  Expression call =
      node(Expression::Kind::look_up, result_of(language, *name, kind), std::move(arguments));
  call.look_up = look_up;
  return call;
}

}  // namespace touchstone::glsl
