#include "looks/draw_shading.hpp"

#include <algorithm>
#include <array>

#include "core/portable_math.hpp"
#include "looks/checks.hpp"
#include "looks/user/surface_functions.hpp"

namespace touchstone::looks {
namespace {

// What the fixed stages cannot do.
constexpr std::uint32_t needs_program =
    ~(feature::stage2 | feature::textured | feature::specular_or_fog | feature::surface |
      feature::orthographic | feature::linear_light);

enum class TexelValues : bool { as_stored, in_linear_light };

// The scene shader's constants, blocks and textures, for one draw.
class Recipe {
 public:
  Recipe(const PassLook& look, const Draw& draw, const Extent& extent)
      : settings_(look.settings), state_(draw.state), given_(enhancements_of(draw)) {
    block_.target_size = as_floats(look.target_size);
    block_.dither_levels = look.dither_levels;
    if (look.dither_levels[0] > 0) features_ |= feature::dither;
    if (settings_.linear_light) features_ |= feature::linear_light;
    add_color();
    add_fixed_stages();
    if (settings_.materials) {
      add_map(binding::emissive_map, given_.maps.emissive, feature::emissive_map,
              feature::anisotropic_emission, color_texels());
      block_.glow = given_.maps.glow;
    }
    if (given_.surface.empty()) return;
    features_ |= feature::surface;
    if (look.surroundings != nullptr && look.surroundings->orthographic) {
      features_ |= feature::orthographic;
    }
    if (is_lit(draw, settings_)) add_lighting(*look.surroundings, extent);
  }

  [[nodiscard]] bool suits_fixed_stages() const {
    return (features_ & needs_program) == 0 && !(state_.texture && settings_.linear_light);
  }
  void see_through() { features_ |= feature::see_through; }

  BoundProgram bind(Binder& binder, Shader& shader, const FunctionBlock& functions) const {
    const Constants constants{features_,
                              counts_.keys,
                              counts_.fills,
                              counts_.points,
                              std::max(lights_ ? lights_->count : 0, 1U),
                              shadows_->taps};
    static constexpr LightBlock no_lights;
    return binder.bind(shader.program(constants),
                       {bytes_of_block(block_), bytes_of_block(lights_ ? *lights_ : no_lights),
                        bytes_of_block(*shadows_), bytes_of_block(functions)},
                       textures_);
  }

 private:
  [[nodiscard]] TexelValues color_texels() const {
    return settings_.linear_light ? TexelValues::in_linear_light : TexelValues::as_stored;
  }

  // `stage` is a State or a Stage2.
  template <typename Stage>
  [[nodiscard]] bool refilters(const Stage& stage) const {
    return settings_.filtering != Filtering::as_drawn &&
           (stage.filter == Filter::bilinear || stage.filter == Filter::trilinear) &&
           stage.address.u != Address::border && stage.address.v != Address::border;
  }

  template <typename Stage>
  void add_texture(std::size_t at, const TextureRef& texture, const Stage& stage,
                   std::uint32_t anisotropic, TexelValues texels) {
    Sampling sampling{.filter = stage.filter,
                      .address = stage.address,
                      .border = as_floats(stage.border),
                      .srgb = texels == TexelValues::in_linear_light};
    for (float& channel : std::span(sampling.border).first(sampling.srgb ? 3 : 0)) {
      channel = static_cast<float>(portable::srgb_decode(channel));
    }
    if (refilters(stage) && texture->size().area() > 1) {
      sampling.filter = Filter::trilinear;
      features_ |= anisotropic;
    }
    textures_.at(at) = {texture, sampling};
  }

  void add_color() {
    if (!state_.texture) return;
    features_ |= feature::textured;
    add_texture(binding::color, state_.texture, state_, feature::anisotropic_color, color_texels());
    // One texel is the same under every magnifier, but for that which reads it as coverage.
    if (settings_.filtering == Filtering::crisp && refilters(state_) &&
        (state_.texture->size().area() > 1 || given_.magnifier == Magnifier::glyph_coverage)) {
      features_ |= feature::first_magnifier << u32(given_.magnifier);
    }
  }

  void add_fixed_stages() {
    if (state_.specular || state_.fog) features_ |= feature::specular_or_fog;
    block_.adds_specular = u32(state_.specular);
    block_.fogs = u32(state_.fog.has_value());
    block_.fog_color = rgb_of(as_floats(state_.fog.value_or(Rgba8{})));
    if (const std::optional<Stage2>& stage = state_.stage2) {
      features_ |= feature::stage2;
      add_texture(binding::stage2, stage->texture, *stage, feature::anisotropic_stage2,
                  TexelValues::as_stored);
      block_.combine = u32(stage->combine);
      block_.opacity = stage->opacity;
    }
  }

  // A map is read as the color is, but clamped where that has a border.
  void add_map(std::size_t at, const TextureRef& map, std::uint32_t present,
               std::uint32_t anisotropic, TexelValues texels = TexelValues::as_stored) {
    if (!map) return;
    features_ |= present;
    add_texture(at, map, state_, anisotropic, texels);
    Addressing& address = textures_.at(at).sampling.address;
    for (Address* axis : {&address.u, &address.v}) {
      if (*axis == Address::border) *axis = Address::clamp;
    }
  }

  void add_lighting(const Surroundings& around, const Extent& extent) {
    features_ |= feature::lighting;
    block_.light_mask = given_.light_mask;
    block_.soft_terminator = u32(given_.soft_terminator);
    block_.cockpit = u32(given_.cockpit);
    counts_ = around.lights.choose(given_.light_mask, extent, lights_.emplace());
    const auto maps = around.shadows.maps_for(extent[2], given_.cockpit);
    if (maps && counts_.keys > 0) {
      features_ |= feature::shadows | (maps->several ? feature::several_cascades : 0);
      block_.first_map = u32(maps->first);
      shadows_ = &around.shadows.block;
      textures_[binding::shadow_atlas] = around.shadows.texture;
    }
    if (!settings_.materials) return;
    add_map(binding::normal_map, given_.maps.normal, feature::normal_map,
            feature::anisotropic_normals);
    add_map(binding::material_map, given_.maps.material, feature::material_map,
            feature::anisotropic_material);
    block_.roughness = given_.maps.roughness;
    block_.metalness = given_.maps.metalness;
    if (!around.reflection) return;
    features_ |= feature::reflections;
    textures_[binding::reflection_cube] = {
        around.reflection, {.filter = Filter::trilinear, .address = {Address::clamp}}};
  }

  static constexpr ShadowBlock no_shadows{};

  const LookSettings& settings_;
  const State& state_;
  const DrawEnhancements& given_;
  std::uint32_t features_ = 0;
  DrawBlock block_;
  LightCounts counts_;
  std::optional<LightBlock> lights_;
  const ShadowBlock* shadows_ = &no_shadows;
  std::array<SampledTexture, binding::count> textures_;
};

}  // namespace

bool is_lit(const Draw& draw, const LookSettings& settings) {
  return settings.pixel_lighting && !draw.program && !enhancements_of(draw).surface.empty();
}

std::optional<DrawShading> shade(const LookContext& context, const PassLook& look, const Draw& draw,
                                 const Extent& extent) {
  if (draw.program) return std::nullopt;
  Recipe recipe(look, draw, extent);
  const ShaderSet& shaders = context.shaders;
  const SurfaceFunction* own = own_function(context.user, draw.name, draw.state.texture);
  const SurfaceFunction* function =
      own == nullptr && is_lit(draw, look.settings) && !look.is_overlay
          ? everywhere_function(context.user)
          : own;
  Shader* variant = function != nullptr
                        ? shaders.surfaces[function - context.user.surfaces.data()].get()
                        : nullptr;
  if (variant == nullptr && !shaders.scene.is_users && recipe.suits_fixed_stages()) {
    return std::nullopt;
  }

  State state = draw.state;
  state.texture = nullptr;
  state.stage2.reset();
  state.specular = false;
  state.fog.reset();
  FunctionBlock functions{.lighting = shaders.lighting_parameters, .time = {context.user.seconds}};
  if (variant != nullptr) functions.surface = function->parameters;
  if (variant != nullptr && own != nullptr && own->see_through && state.blend == blend::off) {
    recipe.see_through();
    state.blend_alpha =
        Blend{state.blend_alpha.value_or(state.blend).source, blend::alpha.destination};
    state.blend = blend::alpha;
    state.depth_write &= own->depth_write;
  }
  Shader& shader = variant != nullptr ? *variant : *shaders.scene.fragment;
  return DrawShading{std::move(state), recipe.bind(context.binder, shader, functions)};
}

}  // namespace touchstone::looks
