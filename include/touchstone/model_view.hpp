// Ready-made scenes that show one model, and a camera that frames any scene.
#pragma once

#include <cstdint>
#include <optional>

#include "touchstone/backdrop.hpp"
#include "touchstone/device.hpp"
#include "touchstone/export.hpp"
#include "touchstone/model.hpp"
#include "touchstone/scene.hpp"
#include "touchstone/view.hpp"

namespace touchstone {

inline constexpr Size default_view_size{1280, 720};

/// The scene's camera, moved so that the shown objects of the world layer fill its picture. It
/// keeps its focal length, and its direction too unless `view` has angles or an up axis. Throws
/// Error for angles that are not finite.
TOUCHSTONE_API Camera framing_camera(const Scene& scene, Size size, const View& view = {});

/// The model upright and whole, on a plain background and lit from every side that shows. Unless
/// `view` has angles, a model that turns its back on the usual view is seen from another. `look`
/// balances the lights and gives metal something to reflect; the scene's own look is left unset.
TOUCHSTONE_API Scene studio_view(const ModelRef& model, Size size = default_view_size,
                                 Look look = Look::reference, const View& view = {});

struct BackdropView {
  Size size = default_view_size;   ///< Of the frame.
  int supersample = 1;             ///< As in Scene.
  Vec3 toward{-1, 0, 0};           ///< The way that the camera looks.
  Vec3 heading{1, -0.25F, 0.75F};  ///< The way that the model's nose points.
  /// Of the model; by default, where its radius spans 0.35 of the picture's height.
  std::optional<float> distance{};
  std::int64_t tick = 0;
  BackdropSettings backdrop{};
  int threads = 0;  ///< For the frame that measures the sun, as in ScenePipeline.
  Limits limits{};  ///< For that frame too.
  View view{};      ///< Its angles replace `heading`. It cannot be orthographic.
};

/// The model, which may be null, with its lights against the backdrop. A first frame has measured
/// the sun's visibility. Throws Error for a bad size or distance, or a direction that is zero or
/// not finite.
TOUCHSTONE_API Scene backdrop_view(const ModelRef& model, const BackdropView& view = {});

}  // namespace touchstone
