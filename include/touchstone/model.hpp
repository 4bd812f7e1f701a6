// Models: trees of parts, with glows, lights, muzzles and other models attached.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "touchstone/animation.hpp"
#include "touchstone/export.hpp"
#include "touchstone/scene_objects.hpp"

namespace touchstone {

class Model;
struct Rig;
using ModelRef = std::shared_ptr<const Model>;

inline constexpr std::size_t max_part_levels = 9;
inline constexpr int max_mount_depth = 8;
inline constexpr int glow_count = 7;

/// A position and an orientation within some other frame.
struct Place {
  Vec3 position{};
  Mat3 orientation{};
};

/// How long a light is on and then off, over and over, in tenths of a tick (see Moment). A light
/// that has neither `on` nor `off` is steady.
struct Blink {
  std::uint32_t on = 0;
  std::uint32_t off = 0;
  std::int32_t phase = 0;
};

enum class AttachmentKind : std::uint8_t {
  glow,    ///< An engine's jet, which follows the instance's throttle.
  light,   ///< A lamp, which may blink and light its surroundings.
  muzzle,  ///< Where a gun's Flash appears.
  mount,   ///< Another model, such as a turret.
};

struct Attachment {
  AttachmentKind kind = AttachmentKind::glow;
  /// A glow's pair of textures, from 1 to 7; 7 burns whatever the throttle. A light's
  /// color: 0 blue, 1 green, 2 yellow, 3 red, 4 cyan, 5 white, and black otherwise.
  int id = 0;
  /// A glow's half width, half height and length. A light has sprites if x is above 0, sized by y.
  Vec3 size{1, 1, 1};
  Place place{};         ///< In its part's frame.
  float brightness = 1;  ///< Of a light, which reaches `brightness` times `range`.
  float range = 0;
  Blink blink{};
  ModelRef model{};  ///< Of a mount.
};

struct Part {
  std::string name{};
  std::optional<std::size_t> parent{};  ///< Its pose carries this part.
  Vec3 origin{};                        ///< In the model's frame, not its parent's.
  std::vector<Level> levels{};          ///< From finest to coarsest. A lone one shows at any depth.
  std::vector<Attachment> attachments{};
  bool damaged = false;  ///< A wrecked stand-in: it starts hidden, and its lights are baked apart.
  bool morph_positions = false;  ///< As in MeshFlags, like the next.
  bool morph_normals = false;
  /// These turn and scale its meshes alone, so that parts can share them.
  Mat3 mesh_orientation{};
  float mesh_scale = 1;
  std::optional<std::size_t> node{};  ///< Set by import_model: what moves it in the model's rig.
};

/// The disc across a nozzle, and the blades along the jet, which starts at the bottom row.
struct PlumeTextures {
  TextureRef nozzle{};
  TextureRef blade{};
};

/// Each that is null has a built-in default.
struct EffectTextures {
  std::array<PlumeTextures, glow_count> glows{};  ///< For ids 1 to 7.
  PlumeTextures flash{};
  TextureRef flare{};
  TextureRef lamp{};
  TextureRef shimmer{};
};

/// What a model is made from.
struct ModelData {
  std::vector<Part> parts{};
  /// The point that becomes its origin; by default, the middle of its bounding box.
  std::optional<Vec3> center{};
  /// Chooses which of two sets of lights reaches it, so that a scene can light two classes of model
  /// apart. A compound model ignores lights whose mask has bit 0x08 or 0x10; any other model, those
  /// with bit 0x01 or 0x02. Of a backdrop's two sets, the compound one has the brighter fill light.
  bool compound = false;
  bool bake_lights = false;  ///< Steady lights become vertex colors instead of point lights.
  EffectTextures textures{};
  /// Set by import_model: a file's pivots, skins and animations.
  std::shared_ptr<const Rig> rig{};
};

/// An immutable model, which any number of instances may share.
class TOUCHSTONE_API Model {
 public:
  /// Throws Error, naming the part, for a bad or cyclic parent, too many levels, a missing mesh, a
  /// number that is not finite, or mounts that are empty, nested too deep or too many.
  static ModelRef create(ModelData data);

  /// What it was made from, with the center filled in and any lights baked.
  [[nodiscard]] const ModelData& data() const { return data_; }
  [[nodiscard]] std::span<const Part> parts() const { return data_.parts; }
  /// The indices of the parts, each after its parent's.
  [[nodiscard]] std::span<const std::size_t> parents_first() const { return order_; }
  /// From the center to the farthest vertex of any part's finest level.
  [[nodiscard]] float radius() const { return radius_; }
  /// Of all parts' finest levels.
  [[nodiscard]] std::size_t polygon_count() const;

  /// The names of its file's joints and empty nodes, which can be posed as parts can.
  [[nodiscard]] std::span<const std::string> pivots() const;
  [[nodiscard]] std::span<const Animation> animations() const;
  /// The one that `playback` names. Throws Error, listing them, if there is none; and for one that
  /// is damaged, or a time that is not finite.
  [[nodiscard]] const Animation& animation(const Playback& playback) const;
  /// The model as it stands at one moment, centered anew, with no pivots or animations left.
  /// Throws as animation() does.
  [[nodiscard]] ModelRef frozen(const Playback& playback) const;

 private:
  explicit Model(ModelData data);

  void count_mounts();

  ModelData data_;
  std::vector<std::size_t> order_;
  float radius_ = 0;
  int mount_depth_ = 0;
  std::size_t mounted_pieces_ = 0;
};

}  // namespace touchstone
