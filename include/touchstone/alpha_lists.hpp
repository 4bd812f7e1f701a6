// Alpha lists: a transparency policy that never sorts. Whole subsets, which are a mesh's groups,
// are drawn at once or queued, and replayed at barriers. docs/reference/alpha-lists.md has the
// rules.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include "touchstone/export.hpp"
#include "touchstone/scene_objects.hpp"
#include "touchstone/surface.hpp"

namespace touchstone {

/// The bits of a subset's mask, and of the delay mask.
namespace subset_bit {
inline constexpr std::uint32_t stippled = 1;
inline constexpr std::uint32_t blended = 2;
inline constexpr std::uint32_t translucent = 4;
inline constexpr std::uint32_t clip_map = 8;
}  // namespace subset_bit

/// The entries that each of the two lists holds. Any more are lost.
inline constexpr std::size_t alpha_list_capacity = 3000;

/// A texture that is laid over what is drawn at once.
struct DetailSurface {
  TextureRef texture{};
  float tiling = 1;  ///< Times the mesh's coordinates. At 0 it is not drawn, but still routes.
};

struct DetailSurfaces {
  std::optional<DetailSurface> building{};
  std::optional<DetailSurface> environment{};
};

struct AlphaSettings {
  std::uint32_t delay_mask = 0x0E;  ///< The subset bits that are queued.
  bool multipass = false;           ///< Draws clip maps at once, and again later with soft edges.
  DetailSurfaces details{};

  /// Drops both detail surfaces, and takes those of the new region if they are `wanted`.
  void change_region(const DetailSurfaces& region, bool wanted) {
    details = wanted ? region : DetailSurfaces{};
  }
};

/// A program's graphics settings, which decide whether AlphaSettings::multipass should be on.
struct AlphaQuality {
  int level = 1;                    ///< Of quality, 1 to 5; from 4 up multipass is on.
  std::optional<bool> multipass{};  ///< The user's choice, which overrides the level.
  bool safe_mode = false;           ///< Forces it off.
};

/// Throws Error for a level outside 1..5.
TOUCHSTONE_API bool uses_multipass(const AlphaQuality& quality);

/// What a caller sets for the meshes that follow.
struct AlphaMaterial {
  float opacity = 1;  ///< Multiplies their alpha. Below 1, the material "has alpha".

  friend bool operator==(const AlphaMaterial&, const AlphaMaterial&) = default;
};

/// The subset bits of a group, from its surface and its polygons' stippling.
/// Throws Error if the mesh has no such group.
TOUCHSTONE_API std::uint32_t subset_mask(const Mesh& mesh, std::size_t group);

/// When a subset is drawn: at once, or from the list of cutouts or of blended subsets.
enum class Route : std::uint8_t {
  now,
  clip_list,
  alpha_list,
  clip_list_and_now,  ///< Queued with the override, and drawn without it.
};

/// The caller's state that routing reads.
struct RouteConditions {
  bool sky = false;
  bool detail = false;  ///< A detail surface is current.
  bool material_has_alpha = false;
};

TOUCHSTONE_API Route route(std::uint32_t mask, const AlphaSettings& settings,
                           const RouteConditions& conditions);

struct SurfaceState {
  Blend blend = blend::off;
  std::optional<AlphaTest> alpha_test{};
  bool depth_write = true;

  friend bool operator==(const SurfaceState&, const SurfaceState&) = default;
};

/// The device state of a surface. `overridden` is for the replay of a multipass clip map.
TOUCHSTONE_API SurfaceState surface_state(const Surface& surface, bool overridden = false);

struct AlphaListCounts {
  std::size_t clip = 0;
  std::size_t alpha = 0;

  friend bool operator==(const AlphaListCounts&, const AlphaListCounts&) = default;
};

namespace pipeline {
struct AlphaContext;
}

/// Drives the policy within one frame. The pipeline makes one for AlphaPolicy::steps.
class TOUCHSTONE_API AlphaLists {
 public:
  using Steps = std::function<void(AlphaLists&)>;

  AlphaLists(const AlphaSettings& settings, const pipeline::AlphaContext& context);
  AlphaLists(const AlphaLists&) = delete;
  AlphaLists& operator=(const AlphaLists&) = delete;
  ~AlphaLists();

  /// Routes each of the object's subsets, if it is in view. It may be changed straight afterwards.
  /// Throws Error as ScenePipeline::draw does.
  void submit(MeshObject& object);

  /// Returns false if both lists are under `fullness` of their capacity. Otherwise replays CLIP
  /// and then ALPHA, which leaves the material of the last object replayed current.
  bool flush(float fullness = 0);

  void set_sky(bool drawing_sky);
  /// Throws Error for a surface with no texture, or a tiling that is not finite.
  void set_detail(std::optional<DetailSurface> detail);
  /// Throws Error for an opacity outside 0..1.
  void set_material(std::optional<AlphaMaterial> material);
  /// Cuts all that is drawn or replayed from now on, in place of its own portal; null for none.
  void set_portal_view(const std::shared_ptr<const Portal>& portal);
  void clear_depth();

  /// Runs `steps` as the sky.
  void sky(const Steps& steps);
  /// Runs `steps` under the environment's detail, leaving out untextured subsets.
  void interior_cell(const Steps& steps);
  /// Flushes, and runs `steps`, the portal pass and the shell, under the buildings' detail.
  void building(const Steps& steps);
  /// Runs `steps` with no detail, so that they can queue.
  void building_parts(const Steps& steps);
  /// Runs `steps`, the terrain, building and objects, and flushes if a list is three quarters full.
  void land_cell(const Steps& steps);
  /// Flushes and clears depth, for interiors to be drawn over the landscape.
  void end_outdoors();

  [[nodiscard]] AlphaListCounts counts() const;
  [[nodiscard]] std::optional<AlphaMaterial> material() const;

 private:
  class Driver;
  std::unique_ptr<Driver> driver_;
};

/// Takes the place of sorting for the world's meshes. `steps` run first; then the meshes of the
/// world layer are submitted, from the first added to the last, and the lists are flushed.
struct AlphaPolicy {
  AlphaSettings settings{};
  AlphaLists::Steps steps{};
};

}  // namespace touchstone
