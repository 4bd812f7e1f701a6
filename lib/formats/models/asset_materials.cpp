// Loads a file's pictures, each once and all in parallel, and finishes its materials.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include "core/files.hpp"
#include "formats/models/asset.hpp"
#include "touchstone/enhancements.hpp"

namespace touchstone {
namespace {

constexpr float roughest_highlighted = 0.8F;

bool uses_alpha(const Pass& pass) { return pass.blend != blend::off || pass.alpha_test; }

TextureFiles request_for(const AssetPass& source, TextureFiles files = {}) {
  files.color = source.picture;
  if (!source.picture) return files;
  const std::string extension = lowercase_extension(source.picture->path);
  const bool may_hold_mips = extension == ".dds" || extension == ".ktx2";
  if (!source.mipmapped) {
    files.mips = Mips::none;
  } else if (uses_alpha(source.pass) && !may_hold_mips) {
    files.mips = Mips::linear_light;  // It keeps the color of clear texels from bleeding.
  }
  return files;
}

const TextureRef& white_texture() {
  static const TextureRef white = Texture::create(Image({1, 1}, opaque_white));
  return white;
}

// Pictures that take their color from one texture and their alpha from a channel of another.
class Composites {
 public:
  TextureRef get(const TextureRef& color, const TextureRef& mask, std::uint8_t Rgba8::*channel) {
    TextureRef& made = made_[{color.get(), mask.get(), channel == &Rgba8::a}];
    if (!made)
      made = compose((color ? color : white_texture())->levels()[0], mask->levels()[0], channel);
    return made;
  }

 private:
  static TextureRef compose(const Image& color, const Image& mask, std::uint8_t Rgba8::*channel) {
    const Size size = color.size().area() > mask.size().area() ? color.size() : mask.size();
    Image image = Image::uninitialized(size);
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const auto nearest = [&](const Image& source) {
          return source.at(x * source.width() / size.width, y * source.height() / size.height);
        };
        image.at(x, y) = nearest(color);
        image.at(x, y).a = nearest(mask).*channel;
      }
    }
    return Texture::create(std::move(image), Mips::linear_light);
  }

  std::map<std::tuple<const Texture*, const Texture*, bool>, TextureRef> made_;
};

bool is_emission_cut_out(const AssetMaterial& source) {
  return source.emission && source.emission_aligned && uses_alpha(source.surface.pass) &&
         (source.surface.picture || source.opacity);
}

// The added pass, which is cut out and faded wherever the surface is.
Pass emission_pass(const AssetMaterial& source, const Pass& surface, const TextureRef& texture,
                   Composites& composites) {
  Pass pass = source.emission->pass;
  pass.texture = texture;
  pass.lit = false;
  pass.vertex_tints = false;
  pass.blend = surface.blend == blend::off ? blend::add : blend::add_alpha;
  if (!uses_alpha(surface)) return pass;

  pass.tint.a = surface.tint.a;
  pass.alpha_test = surface.alpha_test;
  if (is_emission_cut_out(source)) {
    pass.texture = composites.get(texture, surface.texture, &Rgba8::a);
    pass.address = surface.address;
  }
  return pass;
}

Pass highlight_pass(float roughness) {
  const int tightness = std::clamp(static_cast<int>((roughest_highlighted - roughness) * 5), 0, 3);
  return {.texture = highlight_texture(4 + tightness),
          .uv = UvSource::generated,
          .blend = blend::add,
          .vertex_tints = false};
}

MaterialMaps maps_of(const AssetMaterial& source, const TextureSet& loaded,
                     const std::optional<Pass>& emission) {
  MaterialMaps maps{.normal = loaded.normal,
                    .material = loaded.material ? loaded.material : white_texture(),
                    .emissive = loaded.emissive,
                    .roughness = source.roughness,
                    .metalness = source.metalness};
  if (emission && emission->texture && source.emission_aligned) {
    maps.emissive = emission->texture;
    maps.glow = {emission->tint.r, emission->tint.g, emission->tint.b};
  }
  return maps;
}

// A material's place in the batch: its surface with its maps, its opacity, and its emission.
constexpr std::size_t sets_per_material = 3;

std::span<const TextureSet> sets_of(std::size_t material, std::span<const TextureSet> loaded) {
  return loaded.subspan(material * sets_per_material, sets_per_material);
}

// A few pictures can be paired in many ways, so the composites are counted before any is made.
void check_texel_bytes(const Asset& asset, std::span<const TextureSet> loaded,
                       const Limits& limits) {
  std::set<std::vector<TextureRef>> counted;
  std::uint64_t bytes = 0;
  const auto count = [&](const std::vector<TextureRef>& sources) {
    if (!counted.insert(sources).second) return;
    std::uint64_t texels = 0;
    for (const TextureRef& source : sources) {
      if (source) texels = std::max<std::uint64_t>(texels, source->size().area());
    }
    bytes += texels * sizeof(Rgba8) * 4 / 3;  // With mips.
  };
  for (std::size_t i = 0; i < asset.materials.size(); ++i) {
    const std::span<const TextureSet> sets = sets_of(i, loaded);
    if (asset.materials[i].opacity) count({sets[0].color, sets[1].color});
    if (is_emission_cut_out(asset.materials[i]))
      count({sets[0].color, sets[1].color, sets[2].color});
  }
  if (bytes <= limits.texel_bytes) return;
  throw Error(
      fmt::format("the pictures that take their alpha from others pass the limit "
                  "`texel_bytes`: expected at most {}, found {}",
                  limits.texel_bytes, bytes));
}

Material finish(const AssetMaterial& source, std::span<const TextureSet> loaded,
                const ImportOptions& options, Composites& composites) {
  Material material{.first = source.surface.pass};
  Pass& surface = material.first;
  surface.texture = loaded[0].color;
  if (source.opacity) surface.texture = composites.get(surface.texture, loaded[1].color, &Rgba8::r);
  if (source.emission)
    material.second = emission_pass(source, surface, loaded[2].color, composites);
  if (!surface.lit) return material;

  if (options.material_maps) material.maps = maps_of(source, loaded[0], material.second);
  if (source.sheen && !material.second && !uses_alpha(surface)) {
    material.second = {.uv = UvSource::none, .blend = blend::add, .tint = *source.sheen};
  }
  if (options.highlights && !material.second && !surface.alpha_test &&
      source.roughness < roughest_highlighted) {
    material.second = highlight_pass(source.roughness);
  }
  return material;
}

}  // namespace

std::vector<Material> load_materials(Asset& asset, const ImportOptions& options) {
  std::vector<TextureFiles> batch;
  for (const AssetMaterial& source : asset.materials) {
    batch.push_back(request_for(source.surface, source.maps));
    batch.push_back({.color = source.opacity, .mips = Mips::none});
    batch.push_back(request_for(source.emission.value_or(AssetPass{})));
  }
  const std::vector<TextureSet> loaded = load_textures(batch, options.textures);
  for (const TextureSet& set : loaded) {
    asset.warnings.insert(asset.warnings.end(), set.warnings.begin(), set.warnings.end());
  }
  check_texel_bytes(asset, loaded, options.textures.limits);

  std::vector<Material> materials;
  Composites composites;
  for (const AssetMaterial& source : asset.materials) {
    materials.push_back(finish(source, sets_of(materials.size(), loaded), options, composites));
  }
  return materials;
}

}  // namespace touchstone
