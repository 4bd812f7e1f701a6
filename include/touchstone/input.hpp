// Anything that can be drawn: a frame or scene file, a model or a trace, made ready for a device.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "touchstone/animation.hpp"
#include "touchstone/device.hpp"
#include "touchstone/diff.hpp"
#include "touchstone/export.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/ignore.hpp"
#include "touchstone/limits.hpp"
#include "touchstone/opengl.hpp"
#include "touchstone/space.hpp"
#include "touchstone/view.hpp"

namespace touchstone {

inline constexpr int max_supersample = 16;

/// What is set here overrides the file. The first five are for scenes and models only.
struct InputOptions {
  std::optional<Size> size{};         ///< Of the finished picture.
  std::optional<Rgba8> background{};  ///< It may be transparent.
  std::optional<int> supersample{};   ///< 1 to max_supersample.
  bool backdrop = false;              ///< Puts the subject against the nebula, stars and sun.
  View view{};  ///< Any of its settings makes a scene's camera frame the world layer.
  std::optional<Look> look{};
  std::vector<std::filesystem::path> effects{};  ///< GLSL post effects, after the file's own.
  bool no_shaders = false;                       ///< Leaves out those, and all the file's shaders.
  bool compress_textures = false;                ///< As in TextureOptions, like the next.
  int texture_size_limit = max_side;
  Limits limits{};
  int threads = 0;  ///< For loading; 0 means all cores. The result does not depend on it.
  /// As in TextureOptions. With it, a program can avoid saving its picture over a texture.
  std::function<void(const std::filesystem::path&)> on_picture_file{};
  /// As in Playback, for each model that has animations. With neither, a model file is at rest.
  std::optional<std::string> animation{};
  std::optional<double> time{};
  bool mark_missing_pictures = false;  ///< As in ImportOptions.

  // These are for a trace, which is replayed as it is loaded.
  std::optional<int> frame{};  ///< As in RecordingOptions.
  std::string simd{};          ///< As in SoftwareOptions.
  /// Makes a frame that only copies the picture. That is quicker, but has no draws to judge by.
  bool picture_only = false;
};

/// What turns a device's image into the finished picture. By default, nothing.
struct Finish {
  /// The frame is this many times the picture each way, and each square of pixels is averaged.
  int supersample = 1;
  /// The frame's colors are multiplied by its alpha; the picture's are not.
  bool premultiplied = false;

  friend bool operator==(const Finish&, const Finish&) = default;
};

/// Something that a loader measured, such as "polygons" or "sun_visibility".
struct Statistic {
  std::string name{};
  double value = 0;
};

struct Input {
  Frame frame;
  Finish finish{};
  /// How far a GPU's picture may stray from the reference's where the bounds prove nothing.
  Tolerance tolerance{};
  std::vector<std::string> warnings{};
  std::vector<Statistic> statistics{};
  /// For a model: around all of it that is shown, in its file's own axes and units.
  std::optional<BoundingBox> box{};
  /// What comparisons leave out, in pixels of the finished picture.
  IgnoredRegions ignore{};
  /// Its bounds are too wide on purpose, so a GPU's picture may pass with any share unproven.
  bool unprovable = false;
  std::vector<Animation> animations{};  ///< For a model: all that it has.
  bool from_opengl = false;             ///< Its draws were made by the OpenGL driver.
  std::optional<TraceMoment> moment{};  ///< For a trace.
};

/// Loads a model (.gltf, .glb, .obj), a .trace, or a frame or scene file, which its version key
/// tells apart. Throws Error, naming the file and the place, for bad input or an option that does
/// not apply.
TOUCHSTONE_API Input load_input(const std::filesystem::path& file,
                                const InputOptions& options = {});

/// Draws the frame and finishes the picture. The warnings are the input's, the device's, and one
/// for any dropped primitives.
TOUCHSTONE_API Rendering render(Device& device, const Input& input);

/// Finishes an image that any device drew from an input's frame.
/// Throws Error if its sides are not multiples of `finish.supersample`.
TOUCHSTONE_API Image finish_image(Image image, const Finish& finish);

/// Saves the draws and the finish as a frame file that renders to the same bytes.
/// A look or shaders are saved as the passes and programs of plain_frame().
TOUCHSTONE_API void capture(const Input& input, const std::filesystem::path& file);

}  // namespace touchstone
