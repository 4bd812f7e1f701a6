#include "formats/gltf/gltf_materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/portable_math.hpp"
#include "core/vector_math.hpp"

namespace touchstone::gltf {
namespace {

constexpr Color white{1, 1, 1, 1};
constexpr Color black{0, 0, 0, 1};

// How much of a sheen's color shows, over all angles, in linear light.
constexpr float sheen_share = 0.04F;

// A sampler's numbers are OpenGL's.
namespace gl {
constexpr int nearest = 9728;
constexpr int linear = 9729;
constexpr int nearest_mipmap_nearest = 9984;
constexpr int linear_mipmap_nearest = 9985;
constexpr int nearest_mipmap_linear = 9986;
constexpr int linear_mipmap_linear = 9987;
constexpr int repeat = 10497;
constexpr int clamp_to_edge = 33071;
constexpr int mirrored_repeat = 33648;
}  // namespace gl

// Texels are read singly only under a NEAREST magnifier, which marks pixel art. Exporters write
// NEAREST_MIPMAP_LINEAR, OpenGL's default, for pictures of any kind.
void choose_filter(int magnify, int minify, AssetPass& target) {
  target.mipmapped = minify != gl::nearest && minify != gl::linear;
  const bool one_level = !target.mipmapped || minify == gl::nearest_mipmap_nearest ||
                         minify == gl::linear_mipmap_nearest;
  Filter& filter = target.pass.filter;
  filter = one_level ? Filter::bilinear : Filter::trilinear;
  if (magnify != gl::nearest) return;
  filter.magnify = TexelFilter::nearest;
  if (minify == gl::nearest_mipmap_nearest || minify == gl::nearest_mipmap_linear) {
    filter.minify = TexelFilter::nearest;
  }
  if (!target.mipmapped) filter = Filter::point;
}

Address address_of(int wrap) {
  if (wrap == gl::clamp_to_edge) return Address::clamp;
  return wrap == gl::mirrored_repeat ? Address::mirror : Address::wrap;
}

UvMapping mapping_of(const Field& use) {
  const std::optional<Field> transform = find_extension(use, "KHR_texture_transform");
  const portable::SinCos turn = portable::sin_cos(number_or(transform, "rotation", 0));
  const Vec2 scale = vec2_or(transform, "scale", {1, 1});
  const auto vec2 = [](double x, double y) {
    return Vec2{static_cast<float>(x), static_cast<float>(y)};
  };
  return {integer_or(transform, "texCoord", integer_or(use, "texCoord", 0)),
          vec2(turn.cos * scale.x, -turn.sin * scale.x),
          vec2(turn.sin * scale.y, turn.cos * scale.y), vec2_or(transform, "offset", {})};
}

// The image of a texture, among those that it offers, that we can decode.
std::optional<Field> image_of(const Field& texture) {
  std::optional<Field> image = find_reference(texture, "source");
  for (const std::string_view name : {"EXT_texture_webp", "MSFT_texture_dds"}) {
    if (!image) image = find_in(find_extension(texture, name), "source");
  }
  return image;
}

Rgb fractions_of(Color color) { return {fraction(color.r), fraction(color.g), fraction(color.b)}; }

class MaterialReader {
 public:
  MaterialReader(File& file, std::size_t index, std::vector<std::string>& warnings)
      : file_(file),
        source_(file.materials[index]),
        pbr_(source_.find("pbrMetallicRoughness")),
        warnings_(warnings),
        material_(result_.material) {
    material_.name = file.materials.name_of(index);
    result_.double_sided = boolean_or(source_, "doubleSided", false);
  }

  ReadMaterial read(bool with_maps) && {
    read_surface();
    read_alpha_mode();
    read_transmission();
    if (!material_.surface.pass.lit) return std::move(result_);
    if (with_maps) read_maps();
    read_emission();
    read_sheen();
    return std::move(result_);
  }

 private:
  struct Sampled {
    AssetPass pass;
    UvMapping mapping;
  };

  void warn(std::string_view what) {
    warnings_.push_back(fmt::format("material \"{}\": {}", material_.name, what));
  }

  [[nodiscard]] std::optional<Field> extension(std::string_view name) const {
    return find_extension(source_, name);
  }

  std::optional<Sampled> sampled(const std::optional<Field>& owner, std::string_view key) {
    const std::optional<Field> use = find_in(owner, key);
    const std::optional<Field> reference = use ? find_reference(*use, "index") : std::nullopt;
    if (!reference) return std::nullopt;
    const Field& texture = file_.textures.at(*reference);
    const std::optional<Field> image = image_of(texture);
    if (!image) {
      const std::optional<Field> others = texture.find("extensions");
      const bool named = others && others->is_object() && !others->members().empty();
      warn(fmt::format("its {} is left out, as {}", key,
                       named ? fmt::format("{} is not supported", others->members().front().key)
                             : "it has no image"));
      return std::nullopt;
    }
    std::optional<Field> sampler = find_reference(texture, "sampler");
    if (sampler) sampler = file_.samplers.at(*sampler);
    AssetPass pass{.pass = {.address = {address_of(integer_or(sampler, "wrapS", gl::repeat)),
                                        address_of(integer_or(sampler, "wrapT", gl::repeat))}},
                   .picture = file_.image(*image)};
    choose_filter(integer_or(sampler, "magFilter", gl::linear),
                  integer_or(sampler, "minFilter", gl::linear_mipmap_linear), pass);
    return Sampled{std::move(pass), mapping_of(*use)};
  }

  // A surface without a picture takes its coordinates from the first other that has them.
  void share_coordinates(const Sampled& map) {
    if (result_.mappings[0]) return;
    result_.mappings[0] = map.mapping;
    material_.surface.pass.address = map.pass.pass.address;
  }

  // A picture that is read at the surface's coordinates.
  std::optional<PictureFile> map(const std::optional<Field>& owner, std::string_view key) {
    const std::optional<Sampled> found = sampled(owner, key);
    if (!found) return std::nullopt;
    share_coordinates(*found);
    if (found->mapping == result_.mappings[0]) return found->pass.picture;
    warn(fmt::format("its {} is left out, as its coordinates are not the base color's", key));
    return std::nullopt;
  }

  void read_surface() {
    // A file that has a picture for both models is shown by its metal and roughness.
    std::optional<Field> glossy = extension("KHR_materials_pbrSpecularGlossiness");
    if (find_in(pbr_, "baseColorTexture")) glossy.reset();
    if (const auto color =
            glossy ? sampled(glossy, "diffuseTexture") : sampled(pbr_, "baseColorTexture")) {
      material_.surface = color->pass;
      result_.mappings[0] = color->mapping;
    }
    const Color factor = glossy ? color_or(glossy, "diffuseFactor", white)
                                : color_or(pbr_, "baseColorFactor", white);
    material_.surface.pass.tint = encode_color(factor);
    material_.surface.pass.lit = !extension("KHR_materials_unlit");
    if (!glossy) {
      material_.roughness = fraction(number_or(pbr_, "roughnessFactor", 1));
      material_.metalness = fraction(number_or(pbr_, "metallicFactor", 1));
    } else if (material_.surface.pass.lit) {
      material_.specular_gloss = {fractions_of(factor),
                                  fractions_of(color_or(glossy, "specularFactor", white)),
                                  fraction(number_or(glossy, "glossinessFactor", 1)),
                                  map(glossy, "specularGlossinessTexture")};
      material_.roughness = 1 - material_.specular_gloss->glossiness;
    }
  }

  void read_alpha_mode() {
    Pass& pass = material_.surface.pass;
    const std::optional<Field> given = source_.find("alphaMode");
    const std::string_view mode = given ? given->text() : "OPAQUE";
    if (mode == "BLEND") {
      pass.blend = blend::alpha;
    } else if (mode == "MASK") {
      const float cutoff = number_or(source_, "alphaCutoff", 0.5F);
      pass.alpha_test = {cutoff > 1 ? Compare::never : Compare::greater_equal,
                         static_cast<std::uint8_t>(std::ceil(fraction(cutoff) * 255))};
    } else {
      pass.tint.a = 1;
      if (mode != "OPAQUE") warn(fmt::format("its alphaMode \"{}\" is taken as OPAQUE", mode));
    }
  }

  void read_transmission() {
    const std::optional<Field> given = extension("KHR_materials_transmission");
    Transmission& transmission = material_.transmission;
    transmission.share = fraction(number_or(given, "transmissionFactor", 0));
    if (transmission.share == 0) return;
    transmission.picture = map(given, "transmissionTexture");
    if (material_.metalness > 0) {
      transmission.metalness_picture = map(pbr_, "metallicRoughnessTexture");
    }
  }

  void read_maps() {
    TextureFiles& maps = material_.maps;
    maps.normal = map(source_, "normalTexture");
    if (!material_.specular_gloss) maps.metal_roughness = map(pbr_, "metallicRoughnessTexture");
    maps.occlusion = map(source_, "occlusionTexture");
    material_.normal_scale = number_or(source_.find("normalTexture"), "scale", 1);
    material_.occlusion_strength =
        fraction(number_or(source_.find("occlusionTexture"), "strength", 1));
  }

  void read_emission() {
    const Color glow =
        color_or(source_, "emissiveFactor", black) *
        number_or(extension("KHR_materials_emissive_strength"), "emissiveStrength", 1);
    const Color tint = encode_color({glow.r, glow.g, glow.b, 1});
    if (tint == black) return;
    const std::optional<Sampled> picture = sampled(source_, "emissiveTexture");
    // Without the picture that says where it glows, all of it would.
    if (!picture && find_in(source_.find("emissiveTexture"), "index")) return;

    material_.emission = picture ? picture->pass : AssetPass{};
    material_.emission->pass.tint = tint;
    if (picture) share_coordinates(*picture);
    if (picture && std::max({glow.r, glow.g, glow.b}) > 1) {
      material_.emission_gain = {glow.r, glow.g, glow.b};
    }
    result_.mappings[1] = picture ? picture->mapping : result_.mappings[0];
    material_.emission_aligned = result_.mappings[0] == result_.mappings[1];
  }

  void read_sheen() {
    const std::optional<Field> sheen = extension("KHR_materials_sheen");
    if (!find_in(sheen, "sheenColorFactor")) return;
    if (sheen->find("sheenColorTexture")) {
      warn("its KHR_materials_sheen is left out, as it has a sheenColorTexture");
    } else {
      material_.sheen = encode_color(color_or(sheen, "sheenColorFactor", black) * sheen_share);
    }
  }

  File& file_;
  Field source_;
  std::optional<Field> pbr_;
  std::vector<std::string>& warnings_;
  ReadMaterial result_;
  AssetMaterial& material_;
};

}  // namespace

ReadMaterial read_material(File& file, std::size_t index, bool with_maps,
                           std::vector<std::string>& warnings) {
  return MaterialReader(file, index, warnings).read(with_maps);
}

}  // namespace touchstone::gltf
