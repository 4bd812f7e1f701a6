// The tables of the alpha-list policy: masks, routes and device states.
#include <fmt/core.h>

#include "scene/meshes/geometry.hpp"
#include "touchstone/alpha_lists.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

std::uint32_t type_mask(std::uint32_t type) {
  using namespace surface_type;  // NOLINT(google-build-using-namespace): five constants.
  if ((type & (alpha | inverse | additive)) != 0) return subset_bit::blended;
  if ((type & clip_map) != 0) return subset_bit::clip_map;
  return (type & translucent) != 0 ? subset_bit::translucent : 0;
}

Blend type_blend(std::uint32_t type) {
  using enum BlendFactor;
  const bool adds = (type & surface_type::additive) != 0;
  if ((type & surface_type::alpha) != 0) return adds ? blend::add_alpha : blend::alpha;
  if ((type & surface_type::inverse) != 0) return {inverse_source_alpha, adds ? one : source_alpha};
  return adds ? blend::add : blend::off;
}

}  // namespace

bool uses_multipass(const AlphaQuality& quality) {
  if (quality.level < 1 || quality.level > 5) {
    throw Error(fmt::format("expected a quality level from 1 to 5, found {}", quality.level));
  }
  return !quality.safe_mode && quality.multipass.value_or(quality.level >= 4);
}

std::uint32_t subset_mask(const Mesh& mesh, std::size_t group) {
  if (group >= mesh.groups().size()) {
    throw Error(fmt::format("expected one of the mesh's {} groups, found group {}",
                            mesh.groups().size(), group));
  }
  const Surface& surface = mesh.groups()[group].surface;
  const bool stippled =
      pipeline::is_stippled(surface.stippling) || mesh.geometry().summaries[group].stippled;
  return type_mask(surface.type) | (stippled ? subset_bit::stippled : 0);
}

Route route(std::uint32_t mask, const AlphaSettings& settings, const RouteConditions& conditions) {
  const std::uint32_t delay = settings.delay_mask;
  const bool is_clip_map = (mask & subset_bit::clip_map) != 0;
  if (conditions.sky || delay == 0 || conditions.detail) return Route::now;
  if (settings.multipass && is_clip_map) return Route::clip_list_and_now;
  if ((delay & mask) != 0) return is_clip_map ? Route::clip_list : Route::alpha_list;
  if ((delay & subset_bit::translucent) != 0 && conditions.material_has_alpha) {
    return Route::alpha_list;
  }
  return Route::now;
}

SurfaceState surface_state(const Surface& surface, bool overridden) {
  const Blend typed = type_blend(surface.type | (overridden ? surface_type::alpha : 0));
  const bool blends = typed != blend::off;
  const bool clips = (surface.type & surface_type::clip_map) != 0 && !overridden;
  if ((surface.type & surface_type::translucent) != 0 && (clips || !blends)) {
    return {.blend = blend::alpha, .depth_write = false};
  }
  if (!clips) return {.blend = typed, .depth_write = !blends};
  constexpr std::uint8_t paletted_threshold = 100;
  constexpr std::uint8_t threshold = 200;
  return {.blend = blends ? typed : blend::premultiplied,
          .alpha_test = AlphaTest{.reference = surface.paletted ? paletted_threshold : threshold}};
}

}  // namespace touchstone
