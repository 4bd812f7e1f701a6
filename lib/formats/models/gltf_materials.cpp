#include "formats/models/gltf_materials.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/portable_math.hpp"
#include "scene/vector_math.hpp"

namespace touchstone {
namespace {

using tinygltf::Value;

// How much of a fully transmissive surface's color still shows.
constexpr float glass_opacity = 0.35F;

// How much of a sheen's color shows, over all angles, in linear light.
constexpr float sheen_share = 0.04F;

Color to_color(const std::vector<double>& factor) {
  const auto channel = [&](std::size_t i) {
    return i < factor.size() ? static_cast<float>(factor[i]) : 1.0F;
  };
  return {channel(0), channel(1), channel(2), channel(3)};
}

// A material's use of a texture.
struct TextureUse {
  int texture = -1;
  UvMapping mapping{};

  explicit operator bool() const { return texture >= 0; }
};

TextureUse transformed(int texture, int set, const Value& transform) {
  const portable::SinCos turn = portable::sin_cos(gltf_number(transform, "rotation", 0));
  const std::vector<double> scale = gltf_numbers(transform, "scale", {1, 1});
  const std::vector<double> offset = gltf_numbers(transform, "offset", {0, 0});
  const auto vec2 = [](double x, double y) {
    return Vec2{static_cast<float>(x), static_cast<float>(y)};
  };
  return {texture,
          {static_cast<int>(gltf_number(transform, "texCoord", set)),
           vec2(turn.cos * scale[0], -turn.sin * scale[0]),
           vec2(turn.sin * scale[1], turn.cos * scale[1]), vec2(offset[0], offset[1])}};
}

template <typename Info>
TextureUse use_of(const Info& info) {
  return transformed(info.index, info.texCoord,
                     gltf_extension(info.extensions, "KHR_texture_transform"));
}

// For one inside an extension, which tinygltf leaves as plain values.
TextureUse use_of(const Value& info) {
  return transformed(static_cast<int>(gltf_number(info, "index", -1)),
                     static_cast<int>(gltf_number(info, "texCoord", 0)),
                     gltf_member(gltf_member(info, "extensions"), "KHR_texture_transform"));
}

Address address_of(int wrap) {
  if (wrap == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Address::clamp;
  return wrap == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Address::mirror : Address::wrap;
}

void apply_sampler(const tinygltf::Sampler& sampler, AssetPass& target) {
  const int minify = sampler.minFilter;
  target.mipmapped =
      minify != TINYGLTF_TEXTURE_FILTER_NEAREST && minify != TINYGLTF_TEXTURE_FILTER_LINEAR;
  const bool one_level = !target.mipmapped ||
                         minify == TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST ||
                         minify == TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST;
  target.pass.filter = one_level ? Filter::bilinear : Filter::trilinear;
  if (sampler.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) target.pass.filter = Filter::point;
  target.pass.address = {address_of(sampler.wrapS), address_of(sampler.wrapT)};
}

AssetPass sampled(GltfFile& file, const TextureUse& use) {
  if (!use) return {};
  const tinygltf::Model& document = file.document();
  const tinygltf::Texture& texture = gltf_entry(document.textures, "textures", use.texture);
  const auto dds = static_cast<int>(
      gltf_number(gltf_extension(texture.extensions, "MSFT_texture_dds"), "source", -1));
  const int image = texture.source >= 0 ? texture.source : dds;
  if (image < 0) throw Error(fmt::format("textures[{}] has no source", use.texture));

  AssetPass pass;
  pass.picture = file.image(image);
  apply_sampler(texture.sampler < 0 ? tinygltf::Sampler{}
                                    : gltf_entry(document.samplers, "samplers", texture.sampler),
                pass);
  return pass;
}

void apply_alpha_mode(const tinygltf::Material& source, Pass& pass) {
  if (source.alphaMode == "BLEND") {
    pass.blend = blend::alpha;
  } else if (source.alphaMode == "MASK") {
    const auto reference = static_cast<std::uint8_t>(std::ceil(fraction(source.alphaCutoff) * 255));
    pass.alpha_test = {source.alphaCutoff > 1 ? Compare::never : Compare::greater_equal, reference};
  } else if (source.alphaMode == "OPAQUE") {
    pass.tint.a = 1;
  } else {
    throw Error(
        fmt::format("alphaMode: expected OPAQUE, MASK or BLEND, found \"{}\"", source.alphaMode));
  }
  const float transmission = fraction(gltf_number(
      gltf_extension(source.extensions, "KHR_materials_transmission"), "transmissionFactor", 0));
  if (transmission > 0 && !pass.alpha_test) {
    pass.blend = blend::alpha;
    pass.tint.a *= mix(1.0F, glass_opacity, transmission);
  }
}

void read_surface(GltfFile& file, const tinygltf::Material& source, GltfMaterial& result) {
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  AssetMaterial& material = result.material;
  TextureUse use = use_of(pbr.baseColorTexture);
  std::vector<double> factor = pbr.baseColorFactor;
  material.roughness = fraction(pbr.roughnessFactor);
  material.metalness = fraction(pbr.metallicFactor);

  const Value& glossy = gltf_extension(source.extensions, "KHR_materials_pbrSpecularGlossiness");
  if (glossy.IsObject() && !use) {
    use = use_of(gltf_member(glossy, "diffuseTexture"));
    factor = gltf_numbers(glossy, "diffuseFactor", {1, 1, 1, 1});
    material.roughness = 1 - fraction(gltf_number(glossy, "glossinessFactor", 1));
    material.metalness = 0;
  }
  material.surface = sampled(file, use);
  if (use) result.mappings[0] = use.mapping;
  Pass& pass = material.surface.pass;
  pass.tint = encode_color(to_color(factor));
  pass.lit = !source.extensions.contains("KHR_materials_unlit");
  apply_alpha_mode(source, pass);
}

void read_maps(GltfFile& file, const tinygltf::Material& source, GltfMaterial& result,
               std::vector<std::string>& warnings) {
  const auto read = [&](std::string_view role, const TextureUse& use,
                        std::optional<PictureFile>& map) {
    if (!use) return;
    const AssetPass pass = sampled(file, use);
    if (!result.mappings[0]) {
      result.mappings[0] = use.mapping;
      result.material.surface.pass.address = pass.pass.address;
    }
    if (use.mapping == result.mappings[0]) {
      map = pass.picture;
    } else {
      warnings.push_back(fmt::format(
          "material \"{}\": the {} map is left out, as its coordinates are not the base color's",
          source.name, role));
    }
  };
  TextureFiles& maps = result.material.maps;
  read("normal", use_of(source.normalTexture), maps.normal);
  read("metal-rough", use_of(source.pbrMetallicRoughness.metallicRoughnessTexture),
       maps.metal_roughness);
  read("occlusion", use_of(source.occlusionTexture), maps.occlusion);
}

void read_emission(GltfFile& file, const tinygltf::Material& source, GltfMaterial& result) {
  const double strength = gltf_number(
      gltf_extension(source.extensions, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
  Color tint = encode_color(to_color(source.emissiveFactor) * static_cast<float>(strength));
  tint.a = 1;
  if (source.emissiveFactor.empty() || tint == Color{0, 0, 0, 1}) return;

  const TextureUse use = use_of(source.emissiveTexture);
  AssetMaterial& material = result.material;
  material.emission = sampled(file, use);
  material.emission->pass.tint = tint;
  if (use && !result.mappings[0]) {
    result.mappings[0] = use.mapping;
    material.surface.pass.address = material.emission->pass.address;
  }
  result.mappings[1] = use ? use.mapping : result.mappings[0];
  material.emission_aligned = result.mappings[0] == result.mappings[1];
}

std::optional<Color> sheen_of(const tinygltf::Material& source) {
  const Value& sheen = gltf_extension(source.extensions, "KHR_materials_sheen");
  if (!sheen.Has("sheenColorFactor") || sheen.Has("sheenColorTexture")) return std::nullopt;
  return encode_color(to_color(gltf_numbers(sheen, "sheenColorFactor", {0, 0, 0})) * sheen_share);
}

}  // namespace

Color encode_color(Color linear) {
  const auto encode = [&](float value) {
    return static_cast<float>(portable::srgb_encode(fraction(value)));
  };
  return {encode(linear.r), encode(linear.g), encode(linear.b), fraction(linear.a)};
}

GltfMaterial read_gltf_material(GltfFile& file, const tinygltf::Material& source, bool with_maps,
                                std::vector<std::string>& warnings) {
  GltfMaterial result{.double_sided = source.doubleSided};
  read_surface(file, source, result);
  if (!result.material.surface.pass.lit) return result;
  if (with_maps) read_maps(file, source, result, warnings);
  read_emission(file, source, result);
  result.material.sheen = sheen_of(source);
  return result;
}

}  // namespace touchstone
