// A model placed in a scene. Each frame, set the scene's camera, submit the instances, and draw.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/export.hpp"
#include "touchstone/model.hpp"
#include "touchstone/random.hpp"
#include "touchstone/scene.hpp"

namespace touchstone {

/// When, and onto what screen, a frame is drawn.
struct Moment {
  Size size{};               ///< Of the frame.
  std::int64_t tick = 0;     ///< The time, in the unit that blinks and flashes count.
  Random* random = nullptr;  ///< Makes glows flicker; without it they burn evenly.
};

struct PartState {
  Place pose{};         ///< From its rest, about its origin. It carries the part's descendants.
  bool hidden = false;  ///< With its attachments, but not its descendants.
  /// What was last submitted, whose level of detail the next frame starts from.
  std::shared_ptr<const MeshObject> submitted{};
};

/// A gun's muzzle flash. It starts at `tick`, and shrinks away over `duration` ticks.
struct Flash {
  /// Counted over all parts, hidden ones too; by default every muzzle fires.
  std::optional<std::size_t> muzzle{};
  std::int64_t tick = 0;
  int duration = 50;
  /// Half width, half height and length; by default 0.6, 0.6 and 6 times the camera's `near`.
  std::optional<Vec3> size{};
  bool casts_light = false;
};

/// Fades a model out, and adds a shimmer of light over it.
struct Cloak {
  float strength = 0;  ///< 0 to 1. Above 0 the hull is see-through, and lights and glows are off.
  Rgb shimmer{0, 0, 0};
};

/// Which kinds of attachment an instance shows.
struct Shown {
  bool lights = true;  ///< Sprites, point lights and baked colors alike.
  bool glows = true;
  bool mounts = true;
};

class TOUCHSTONE_API ModelInstance {
 public:
  /// At the origin and at rest, with its damaged parts hidden. Throws Error if `model` is null.
  explicit ModelInstance(ModelRef model);

  std::string name{};  ///< Its objects are called "NAME/PART".
  Place place{};
  float scale = 1;
  Rgb color{0, 0, 0};  ///< What its lighting starts from.
  /// It is left out when its radius times this is under a pixel.
  float visibility = 1;
  bool full_detail = false;      ///< Draws every part at its finest level, however small or far.
  float throttle = 0;            ///< -1 to 1. The length of glows; below 0, of forward ones.
  float engines_intact = 1;      ///< 0 to 1. It multiplies the throttle.
  std::int64_t tick_offset = 0;  ///< Shifts its blinking.
  Shown shown{};
  Cloak cloak{};
  std::vector<Flash> flashes{};
  /// Without it the model is at rest. Poses apply on top of it.
  std::optional<Playback> playback{};

  [[nodiscard]] const Model& model() const { return *model_; }
  /// One for each part of the model.
  [[nodiscard]] std::span<PartState> parts() { return parts_; }
  /// The pose of each pivot of the model, as in PartState. A joint's pose bends its skin.
  [[nodiscard]] std::span<Place> pivots() { return pivots_; }
  /// One for each mount, in part and then attachment order. A mount's `place` and `scale` are
  /// relative to its attachment; it shares the cloak and the switched-off lights of its host.
  [[nodiscard]] std::span<ModelInstance> mounts() { return mounts_; }

  /// Adds its parts, lights, glows, flashes and mounts to the scene, as seen by its camera.
  /// Flashes always go to the world layer. Throws Error for a number outside its range, or a
  /// playback that the model refuses.
  void submit(Scene& scene, const Moment& moment, Layer layer = Layer::world);

 private:
  ModelRef model_;
  std::vector<PartState> parts_;
  std::vector<Place> pivots_;
  std::vector<ModelInstance> mounts_;
};

/// A dark, see-through plate behind a cockpit's instruments.
struct Backing {
  /// In the finished picture; by default 132 by 64 pixels, near the middle of the bottom edge.
  std::optional<Sides> pixels{};
  TextureRef texture{};  ///< Null for the built-in one.
};

/// Adds the backing and the first two parts of `cockpit`, whose place is in the camera's frame, to
/// the overlay layer.
TOUCHSTONE_API void submit_cockpit(ModelInstance& cockpit, Scene& scene, const Moment& moment,
                                   const std::optional<Backing>& backing = Backing{});

}  // namespace touchstone
