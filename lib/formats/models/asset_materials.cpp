// Loads the pictures of a file's materials, each once and all in parallel.
#include <fmt/core.h>

#include <array>
#include <map>
#include <utility>

#include "core/file_identity.hpp"
#include "core/files.hpp"
#include "formats/models/bump_maps.hpp"
#include "formats/models/linked_files.hpp"
#include "formats/models/readers.hpp"
#include "image/picture_source.hpp"
#include "model/asset/materials.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/shapes.hpp"

namespace touchstone {
namespace {

// What stands in for a material whose color cannot be shown.
AssetMaterial marked_material() {
  static const Buffer<std::uint8_t> checker =
      encode_png(patterns::checker({8, 8}, 8, {{255, 0, 255, 255}, {64, 0, 64, 255}}));
  return {.surface = {.pass = {.filter = Filter::point},
                      .picture = PictureFile{"the mark of a missing picture", checker}}};
}

// Why a picture cannot be shown, if it cannot. Loading finds a damaged one, and refuses it.
std::optional<std::string> why_unusable(const PictureFile& picture) {
  const std::string name = picture.path.string();
  if (picture.bytes) return why_unsupported(name, *picture.bytes);
  if (is_missing(picture.path)) return name + " is missing";
  return why_unsupported(name, read_file(picture.path));
}

// Throws Error for a picture that cannot be shown, or else marks the material or leaves it out.
class PictureChecker {
 public:
  PictureChecker(bool mark, std::vector<std::string>& warnings)
      : mark_(mark), warnings_(warnings) {}

  void settle(AssetMaterial& material) {
    const auto drop = [&](std::optional<PictureFile>& picture,
                          std::string_view outcome = "it is left out") {
      if (!picture) return false;
      const auto [entry, is_new] = causes_.try_emplace(picture->path);
      if (is_new) entry->second = why_unusable(*picture);
      if (!entry->second) return false;
      const std::string cause =
          fmt::format("material \"{}\": its picture {}", material.name, *entry->second);
      if (!mark_) throw Error(cause);
      warnings_.push_back(fmt::format("{}, so {}", cause, outcome));
      picture.reset();
      return true;
    };
    const bool colorless = drop(material.surface.picture, "it is drawn in magenta");
    if (material.emission && drop(material.emission->picture)) material.emission.reset();
    if (material.specular_gloss && drop(material.specular_gloss->picture)) {
      material.specular_gloss.reset();
    }
    TextureFiles& maps = material.maps;
    for (std::optional<PictureFile>* picture :
         {&material.opacity, &material.transmission.picture,
          &material.transmission.metalness_picture, &material.bump, &maps.normal, &maps.emissive,
          &maps.orm, &maps.metal_roughness, &maps.occlusion, &maps.roughness, &maps.metallic}) {
      drop(*picture);
    }
    if (colorless) material = marked_material();
  }

 private:
  bool mark_;
  std::vector<std::string>& warnings_;
  std::map<std::filesystem::path, std::optional<std::string>> causes_;
};

// Leaves out the pictures that would change nothing.
void drop_idle_pictures(AssetMaterial& material) {
  if (material.normal_scale == 0) material.maps.normal = material.bump = std::nullopt;
  const std::optional<PictureFile>& color = material.surface.picture;
  if (color && material.opacity &&
      file_identity(color->path) == file_identity(material.opacity->path)) {
    material.opacity.reset();
  }
}

TextureFiles request_for(const AssetPass& source, bool has_alpha, TextureFiles files = {}) {
  files.color = source.picture;
  if (!source.picture) return files;
  const std::string extension = lowercase_extension(source.picture->path);
  const bool may_hold_mips = extension == ".dds" || extension == ".ktx2";
  if (!source.mipmapped) {
    files.mips = Mips::none;
  } else if (has_alpha && !may_hold_mips) {
    files.mips = Mips::linear_light;  // It keeps the color of clear texels from bleeding.
  }
  return files;
}

// A material's requests follow one another, in the order of MaterialTextures.
constexpr std::size_t requests_per_material = 6;

std::array<TextureFiles, requests_per_material> requests_for(const AssetMaterial& source) {
  const auto texels_of = [](const std::optional<PictureFile>& picture) {
    return TextureFiles{.color = picture, .mips = Mips::none};
  };
  const bool has_alpha = uses_alpha(source.surface.pass) || source.transmission.share > 0;
  return {request_for(source.surface, has_alpha, source.maps),
          texels_of(source.opacity),
          request_for(source.emission.value_or(AssetPass{}), false),
          texels_of(source.specular_gloss.value_or(SpecularGloss{}).picture),
          texels_of(source.transmission.picture),
          texels_of(source.transmission.metalness_picture)};
}

}  // namespace

std::vector<Material> load_materials(Asset& asset, const ImportOptions& options) {
  std::vector<AssetMaterial> sources = std::exchange(asset.materials, {});
  PictureChecker checker(options.mark_missing_pictures, asset.warnings);
  for (AssetMaterial& source : sources) {
    drop_idle_pictures(source);
    checker.settle(source);
  }
  settle_bump_maps(sources, options.textures);
  std::vector<TextureFiles> batch;
  for (const AssetMaterial& source : sources) {
    for (TextureFiles& request : requests_for(source)) batch.push_back(std::move(request));
  }
  const std::vector<TextureSet> loaded = load_textures(batch, options.textures);
  for (const TextureSet& set : loaded) {
    asset.warnings.insert(asset.warnings.end(), set.warnings.begin(), set.warnings.end());
  }
  std::vector<MaterialTextures> textures;
  for (auto set = loaded.begin(); set != loaded.end(); set += requests_per_material) {
    textures.push_back(
        {set[0], set[1].color, set[2].color, set[3].color, set[4].color, set[5].color});
  }
  return finish_materials(sources, textures, options, asset.warnings);
}

}  // namespace touchstone
