// A scene, and the pipeline that turns it into a frame. docs/reference/scenes.md has the rules.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "touchstone/alpha_lists.hpp"
#include "touchstone/camera.hpp"
#include "touchstone/enhancements.hpp"
#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/scene_objects.hpp"

namespace touchstone {

namespace pipeline {
struct Workshop;
}

/// Layers are drawn in this order. Only the world tests and writes depth.
enum class Layer : std::uint8_t { background, world, overlay };

using SceneObject =
    std::variant<std::shared_ptr<MeshObject>, std::shared_ptr<SpriteSet>,
                 std::shared_ptr<StarField>, std::shared_ptr<LineObject>, std::shared_ptr<Ball>>;

template <typename Object>
concept Drawable = std::constructible_from<SceneObject, std::shared_ptr<Object>>;

/// Where the sun is on the screen. Drawing measures how far that is from being hidden, so that the
/// next frame can fade the sun's glare.
struct SunProbe {
  Vec2 point{};      ///< In the frame's pixels.
  float limit = 10;  ///< The greatest visibility, in pixels.
};

/// Three layers of objects, and all that they are drawn with. Copies share the objects.
class Scene {
 public:
  Camera camera{};
  /// If it is not opaque, the frame's alpha is coverage, and its colors are premultiplied.
  Rgba8 background = opaque_black;
  TextureRef background_picture{};  ///< As tall as the viewport, and centered in it.
  std::vector<Light> lights{};
  std::vector<std::shared_ptr<Portal>> portals{};  ///< Those that follow the camera.
  std::optional<SunProbe> sun{};
  /// The frame's pixels, each way, that are averaged into one of the finished picture. Points and
  /// lines are drawn this wide, so that they keep their brightness. Set it before submitting models
  /// or a backdrop.
  int supersample = 1;
  /// Raise these to keep finer meshes further off. `detail` multiplies the depth at which an
  /// object's last level ends and it vanishes; both multiply the depths at which levels change.
  float detail = 3;
  float finer = 8;
  /// The most vertices, and the most polygons, of all meshes; objects past it are dropped.
  std::optional<std::size_t> budget{};
  /// Draws an opaque material's two passes as one, where a second stage has the same effect.
  bool single_pass = false;
  std::optional<AlphaPolicy> alpha_lists{};      ///< In place of sorting, for the world's meshes.
  LookSettings look{};                           ///< See look_settings().
  std::shared_ptr<const UserShaders> shaders{};  ///< See shaders.hpp.

  /// Adds an object, and returns it to be changed between frames. A layer is processed from the
  /// last added to the first.
  template <Drawable Object>
  Object& add(Object object, Layer layer = Layer::world) {
    return add(std::make_shared<Object>(std::move(object)), layer);
  }
  /// The same for an object that outlives the scene, with its level or its streaks. Throws Error if
  /// it is null.
  template <Drawable Object>
  Object& add(std::shared_ptr<Object> object, Layer layer = Layer::world) {
    if (!object) throw Error("expected an object to add to the scene, found null");
    objects(layer).emplace_back(object);
    return *object;
  }

  [[nodiscard]] std::vector<SceneObject>& objects(Layer layer) {
    return layers_.at(static_cast<std::size_t>(layer));
  }
  [[nodiscard]] std::span<const SceneObject> objects(Layer layer) const {
    return layers_.at(static_cast<std::size_t>(layer));
  }

 private:
  std::array<std::vector<SceneObject>, 3> layers_{};
};

/// What drawing a scene found.
struct SceneReport {
  /// How far the sun is from the screen's sides and from any occluder, in pixels up to its limit.
  float sun_visibility = 0;
  std::size_t vertices = 0;      ///< Of the meshes that counted toward the budget.
  std::size_t polygons = 0;      ///< Of those meshes.
  std::size_t over_budget = 0;   ///< The objects that the budget dropped.
  std::size_t lost_entries = 0;  ///< The subsets that a full alpha list dropped.
};

/// Turns scenes into frames, reusing its threads and memory. Use it from one thread at a time.
class TOUCHSTONE_API ScenePipeline {
 public:
  /// `threads` never changes a frame; 0 means the cores that the process may use.
  explicit ScenePipeline(int threads = 0, const Limits& limits = {});
  ScenePipeline(ScenePipeline&& other) noexcept;
  ScenePipeline& operator=(ScenePipeline&& other) noexcept;
  ~ScenePipeline();

  /// Adds the scene's draws to `frame`, and updates what its objects and portals remember. Throws
  /// Error, naming the object, for a number that is not finite, a missing mesh or a bad index.
  SceneReport draw(Scene& scene, FrameBuilder& frame);

 private:
  std::unique_ptr<pipeline::Workshop> workshop_;
};

/// Draws one scene into a frame of its own.
TOUCHSTONE_API Frame to_frame(Scene& scene, Size size);

}  // namespace touchstone
