#include "model/asset/materials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "core/portable_math.hpp"
#include "core/thread_pool.hpp"
#include "model/asset/repainting.hpp"
#include "touchstone/enhancements.hpp"

namespace touchstone {
namespace {

using Target = Repainting::Target;

constexpr float roughest_highlighted = 0.8F;

Linear linear_of(Rgb color) { return {color.r, color.g, color.b}; }

const TextureRef& white_texture() {
  static const TextureRef white = Texture::create(Image({1, 1}, opaque_white));
  return white;
}

// What the texels of textures hold. Each is read once, however many materials use it.
class Surveys {
 public:
  struct Survey {
    std::uint8_t least_alpha = 255;
    std::uint8_t most_alpha = 0;
    std::uint8_t brightest = 0;
  };

  const Survey& of(const TextureRef& texture) {
    const auto [entry, is_new] = made_.try_emplace(texture ? texture : white_texture());
    if (!is_new) return entry->second;
    Survey survey;
    for (const Rgba8 texel : entry->first->levels().front().pixels()) {
      survey = {std::min(survey.least_alpha, texel.a), std::max(survey.most_alpha, texel.a),
                std::max({survey.brightest, texel.r, texel.g, texel.b})};
    }
    return entry->second = survey;
  }

  bool has_alpha(const TextureRef& texture) { return of(texture).least_alpha < 255; }

  bool has_metal(const Repainting& recipe) {
    const auto [entry, is_new] = metal_.try_emplace(recipe);
    if (is_new) entry->second = recipe.has_metal();
    return entry->second;
  }

 private:
  std::map<TextureRef, Survey> made_;
  std::map<Repainting, bool> metal_;
};

// A material, but for the textures that must be painted in place of its loaded ones.
struct Plan {
  Material material{};
  std::vector<Repainting> repaintings{};
};

class Planner {
 public:
  Planner(const AssetMaterial& source, const MaterialTextures& loaded, Surveys& surveys)
      : source_(source), loaded_(loaded), surveys_(surveys), surface_(plan_.material.first) {
    surface_ = source.surface.pass;
    surface_.texture = loaded.surface.color;
    plan_.material.maps = {.roughness = source.roughness, .metalness = source.metalness};
    alpha_.sources[Repainting::color] = surface_.texture;
  }

  Plan plan(bool with_maps, std::vector<std::string>& warnings) && {
    if (loaded_.opacity) add_opacity(warnings);
    if (source_.transmission.share > 0) add_transmission();
    add_color();
    if (source_.emission) add_emission();
    if (with_maps && surface_.lit) add_maps();
    return std::move(plan_);
  }

 private:
  void add_opacity(std::vector<std::string>& warnings) {
    const Surveys::Survey& survey = surveys_.of(loaded_.opacity);
    const bool has_alpha = surveys_.has_alpha(loaded_.opacity);
    if ((has_alpha ? survey.most_alpha : survey.brightest) == 0) {
      warnings.push_back(fmt::format(
          "material \"{}\": its opacity map is left out, as it would erase all of the surface",
          source_.name));
      return;
    }
    alpha_.sources[Repainting::opacity] = loaded_.opacity;
    alpha_.opacity_has_alpha = has_alpha;
  }

  // The alpha mode says where there is a surface, and transmission how clear it is there.
  void add_transmission() {
    const float share = source_.transmission.share;
    const bool blended = surface_.blend != blend::off;
    if (loaded_.transmission || loaded_.metalness || surface_.alpha_test ||
        (!blended && surveys_.has_alpha(surface_.texture))) {
      alpha_.sources[Repainting::transmission] = loaded_.transmission;
      alpha_.sources[Repainting::metalness] = loaded_.metalness;
      alpha_.glass = {share, source_.metalness, std::exchange(surface_.tint.a, 1.0F)};
      const AlphaTest test = surface_.alpha_test.value_or(AlphaTest{.reference = 0});
      if (!blended) alpha_.glass->cutoff = test.compare == Compare::never ? 256 : test.reference;
    } else if (source_.metalness < 1) {
      surface_.tint.a *= glass_alpha(share * (1 - source_.metalness));
    } else {
      return;
    }
    surface_.alpha_test.reset();
    surface_.blend = blend::alpha;
  }

  // The recipe of `target` from the diffuse and specular colors.
  [[nodiscard]] Repainting glossy(Target target, Repainting recipe = {}) const {
    const SpecularGloss& given = *source_.specular_gloss;
    recipe.target = target;
    recipe.sources[Repainting::color] = surface_.texture;
    recipe.sources[Repainting::specular] = loaded_.specular;
    recipe.gloss = {linear_of(given.diffuse), linear_of(given.specular), given.glossiness};
    return recipe;
  }

  void add_color() {
    Repainting color = alpha_;
    const std::optional<SpecularGloss>& given = source_.specular_gloss;
    if (given && !surface_.texture && !loaded_.specular) {
      const Metal metal = metal_of(linear_of(given->diffuse), linear_of(given->specular));
      surface_.tint =
          encode_color({metal.color[0], metal.color[1], metal.color[2], surface_.tint.a});
      plan_.material.maps.metalness = metal.metalness;
    } else if (given && surveys_.has_metal(glossy(Target::color))) {
      color = glossy(Target::color, alpha_);
      surface_.tint = {1, 1, 1, surface_.tint.a};
      metal_in_places_ = true;
    }
    if (!color.gloss && !color.glass && !color.sources[Repainting::opacity]) return;
    if (!source_.surface.mipmapped)
      color.mips = Mips::none;
    else if (!uses_alpha(surface_))
      color.mips = Mips::box;
    plan_.repaintings.push_back(color);
  }

  // The added pass, which is cut out and faded wherever the surface is.
  void add_emission() {
    Pass& pass = plan_.material.second.emplace(source_.emission->pass);
    pass.texture = loaded_.emission;
    pass.lit = false;
    pass.vertex_tints = false;
    pass.blend = surface_.blend == blend::off ? blend::add : blend::add_alpha;
    if (uses_alpha(surface_)) {
      pass.tint.a = surface_.tint.a;
      pass.alpha_test = surface_.alpha_test;
    }
    const bool cut_out = source_.emission_aligned && uses_alpha(surface_) &&
                         (alpha_.glass || surface_.texture || alpha_.sources[Repainting::opacity]);
    if (!cut_out && !source_.emission_gain) return;

    Repainting recipe = cut_out ? alpha_ : Repainting{};
    recipe.target = Target::emission;
    recipe.sources[Repainting::own] = loaded_.emission;
    if (cut_out)
      pass.address = surface_.address;
    else if (!source_.emission->mipmapped)
      recipe.mips = Mips::none;
    if (source_.emission_gain) {
      recipe.gain = linear_of(*source_.emission_gain);
      pass.tint = {1, 1, 1, pass.tint.a};
    }
    plan_.repaintings.push_back(recipe);
  }

  void add_maps() {
    const TextureSet& set = loaded_.surface;
    MaterialMaps& maps = plan_.material.maps;
    maps.normal = set.normal;
    maps.material = set.material ? set.material : white_texture();
    maps.emissive = set.emissive;
    const float scale = set.normal ? source_.normal_scale : 1;
    if (scale != 1) {
      plan_.repaintings.push_back(
          {.target = Target::normals, .sources = {set.normal}, .normal_scale = scale});
    }
    const Repainting packed{.target = Target::maps,
                            .mips = Mips::box,
                            .sources = {set.material},
                            .normal_scale = scale,
                            .occlusion_strength = source_.occlusion_strength};
    if (metal_in_places_ || loaded_.specular) {
      plan_.repaintings.push_back(glossy(Target::maps, packed));
      maps.roughness = maps.metalness = 1;
    } else if (set.material && (scale < 1 || source_.occlusion_strength != 1)) {
      plan_.repaintings.push_back(packed);
    }
  }

  const AssetMaterial& source_;
  const MaterialTextures& loaded_;
  Surveys& surveys_;
  Plan plan_;
  Pass& surface_;
  Repainting alpha_;  // What decides the surface's alpha.
  bool metal_in_places_ = false;
};

using Painted = std::map<Repainting, TextureRef>;

// A few pictures can be joined in many ways, so all are counted before any is painted.
Painted paint_all(std::span<const Plan> plans, const TextureOptions& options) {
  Painted painted;
  std::vector<Painted::iterator> jobs;
  std::uint64_t bytes = 0;
  for (const Plan& plan : plans) {
    for (const Repainting& recipe : plan.repaintings) {
      const auto [entry, is_new] = painted.try_emplace(recipe);
      if (!is_new) continue;
      jobs.push_back(entry);
      bytes += recipe.size().area() * sizeof(Rgba8) * 4 / 3;  // With mips.
    }
  }
  if (bytes > options.limits.texel_bytes) {
    throw Error(
        fmt::format("the pictures that are made from others pass the limit `texel_bytes`: "
                    "expected at most {}, found {}",
                    options.limits.texel_bytes, bytes));
  }
  ThreadPool(options.threads).for_each(jobs.size(), [&](std::size_t i, int /*worker*/) {
    jobs[i]->second = jobs[i]->first.paint();
  });
  return painted;
}

TextureRef& texture_for(Target target, Material& material) {
  switch (target) {
    case Target::emission:
      return material.second->texture;
    case Target::normals:
      return material.maps.normal;
    case Target::maps:
      return material.maps.material;
    case Target::color:
      break;
  }
  return material.first.texture;
}

Pass highlight_pass(float roughness) {
  const int tightness = std::clamp(static_cast<int>((roughest_highlighted - roughness) * 5), 0, 3);
  return {.texture = highlight_texture(4 + tightness),
          .uv = UvSource::generated,
          .blend = blend::add,
          .vertex_tints = false};
}

// What light adds to a lit surface: its glow in the enhanced look, or else a sheen or a highlight.
void add_shine(const AssetMaterial& source, const ImportOptions& options, Material& material) {
  std::optional<Pass>& second = material.second;
  if (options.material_maps && second && second->texture && source.emission_aligned) {
    material.maps.emissive = second->texture;
    material.maps.glow = {second->tint.r, second->tint.g, second->tint.b};
  }
  if (source.sheen && !second && !uses_alpha(material.first)) {
    second = {.uv = UvSource::none, .blend = blend::add, .tint = *source.sheen};
  }
  if (options.highlights && !second && !material.first.alpha_test &&
      source.roughness < roughest_highlighted) {
    second = highlight_pass(source.roughness);
  }
}

}  // namespace

Color encode_color(Color linear) {
  const auto encode = [](float value) {
    return static_cast<float>(portable::srgb_encode(fraction(value)));
  };
  return {encode(linear.r), encode(linear.g), encode(linear.b), fraction(linear.a)};
}

std::vector<Material> finish_materials(std::span<const AssetMaterial> sources,
                                       std::span<const MaterialTextures> textures,
                                       const ImportOptions& options,
                                       std::vector<std::string>& warnings) {
  Surveys surveys;
  std::vector<Plan> plans;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    plans.push_back(
        Planner(sources[i], textures[i], surveys).plan(options.material_maps, warnings));
  }
  const Painted painted = paint_all(plans, options.textures);

  std::vector<Material> materials;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    Material& material = materials.emplace_back(std::move(plans[i].material));
    for (const Repainting& recipe : plans[i].repaintings) {
      texture_for(recipe.target, material) = painted.at(recipe);
    }
    const Pass& surface = material.first;
    material.solid_at_full_alpha = surface.blend == blend::alpha && surface.tint.a == 1 &&
                                   surveys.of(surface.texture).most_alpha == 255;
    if (surface.lit) add_shine(sources[i], options, material);
    if (surface.lit && sources[i].sheen && (sources[i].emission || uses_alpha(surface))) {
      warnings.push_back(fmt::format(
          "material \"{}\": its sheen is left out, as it glows or has alpha", sources[i].name));
    }
  }
  return materials;
}

}  // namespace touchstone
