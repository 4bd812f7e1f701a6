// A scene as files and the command line give it: what to submit, and the camera's poses.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/input.hpp"
#include "touchstone/scene.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {

/// Lighting with this many lights costs about as much as all else that is done with a vertex.
inline constexpr std::uint64_t lights_in_a_round = 64;

/// How often work is counted that is lit by `lights`; at least once.
constexpr std::uint64_t light_rounds(std::uint64_t lights) {
  return lights == 0 ? 1 : (lights - 1) / lights_in_a_round + 1;
}

/// What a level of detail counts against the limit `triangles`. Vertices that no polygon uses cost
/// time too.
std::uint64_t triangle_cost(const Level& level);

/// The part of `options` that is about loading textures.
TextureOptions texture_options(const InputOptions& options);

struct CameraPose {
  Camera camera{};
  bool cut = false;  ///< The camera jumped here, so nothing streaks.
  View view{};       ///< With any of its settings, the camera is moved to frame the world layer.
};

/// What a submission may depend on.
struct PoseContext {
  Size size;  ///< Of the frame.
  bool cut;
  const SceneReport& previous;  ///< Of the pose before; all zero for the first.
};

/// Adds objects and lights to one pose's scene. What must last between poses lives in the closure.
using Submit = std::function<void(Scene& scene, const PoseContext& context)>;

/// Drawn after the frame's overlay mark.
struct OverlayPicture {
  std::string name{};
  TextureRef texture{};
  Rect rect{};  ///< In the finished picture.
  Color tint{1, 1, 1, 1};
};

struct SceneScript {
  Size size{640, 480};  ///< Of the finished picture.
  int supersample = 1;
  Look look = Look::reference;
  Scene stage{};  ///< Each pose starts from a copy of this, with its own camera.
  std::vector<CameraPose> poses{CameraPose{}};  ///< The last is the picture.
  std::vector<Submit> submissions{};            ///< Run in order, for each pose.
  std::vector<OverlayPicture> overlay_pictures{};
  std::uint64_t objects = 0;  ///< That the submissions add, as SceneCounts counts them.
  bool warm_up = false;       ///< Draws a lone pose twice, so that the first measures the sun.
  Limits limits{};
  TextureOptions textures{};
  bool mark_missing_pictures = false;  ///< As in InputOptions, like the next two.
  std::optional<std::string> animation{};
  std::optional<double> time{};
  bool has_animations = false;  ///< Whether any of its models has.

  /// Sets `look`, and the stage's settings to its preset.
  void choose_look(Look chosen);
  /// Takes the size, background, look and so on from `options`, where it has them.
  void apply(const InputOptions& options);
};

/// The picture's size times the supersampling. Throws Error if that is past the limit.
Size frame_size(const SceneScript& script);

/// Draws each pose in turn, and returns the last one's frame, with its statistics and warnings.
Input play(const SceneScript& script);

}  // namespace touchstone
