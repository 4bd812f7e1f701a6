// The sky of a space scene: dome, nebula, stars, dust, the sun and its flares, and their lights.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>

#include "touchstone/export.hpp"
#include "touchstone/image.hpp"
#include "touchstone/scene.hpp"

namespace touchstone {

inline constexpr int nebula_count = 7;
inline constexpr int max_atmosphere_cells = 1024;

/// Each that is empty or null is generated from the seed.
struct BackdropImages {
  Image dome{};   ///< 256 by 256.
  Image stars{};  ///< 360 by 360; each pixel that is not black is a star.
  TextureRef nebula{};
  TextureRef core{};  ///< The sun's sprites are as large as their textures.
  TextureRef halo{};
  TextureRef rays{};
  std::array<TextureRef, 4> flares{};
};

struct BackdropSettings {
  std::optional<int> nebula = 0;  ///< A preset from 0 to 6, which also colors the fill lights.
  std::uint32_t seed = 1;
  /// Puts the sun and the key lights on its -z axis, and turns the dome with them.
  std::optional<Mat3> sun_aim{};
  /// Puts the nebula and the fill lights on its +z axis.
  std::optional<Mat3> nebula_aim{};
  bool dome = true;
  bool stars = true;
  bool dust = true;
  bool sun = true;
  bool flares = true;
  bool lights = true;  ///< Two sets of a key, a fill and an ambient light; see ModelData::compound.
  BackdropImages images{};
};

/// The haze at a planet's rim: a ring that faces the camera, as bright as the sun's glare.
struct Atmosphere {
  Vec3 position{};  ///< The planet's.
  float radius = 1;
  float outer = 0.95F;  ///< Times the radius; the ring starts at 0.85.
  Rgb color{1, 1, 1};
  TextureRef texture{};  ///< Its top row lies outermost. Null for the built-in one.
  int cells = 20;        ///< The segments around the ring.
};

/// Each frame: submit it, draw the scene, and hand the sun's visibility back.
class TOUCHSTONE_API Backdrop {
 public:
  /// Throws Error for an unknown preset, or a dome or star image of the wrong size.
  explicit Backdrop(const BackdropSettings& settings = {});
  Backdrop(Backdrop&& other) noexcept;
  Backdrop& operator=(Backdrop&& other) noexcept;
  ~Backdrop();

  /// Adds its lights and objects around the scene's camera, and sets the scene's sun probe. `size`
  /// is the frame's.
  void submit(Scene& scene, Size size);
  /// Takes SceneReport::sun_visibility, which brightens the sun of the next frame.
  void set_sun_visibility(float frame_pixels);
  /// After a camera cut, so that no star streaks from where it was.
  void cut();

  /// How strongly the sun shone into the camera when last submitted, from 0 to 1.
  [[nodiscard]] float glare() const;

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

/// The ring as `camera` sees it; `glare` is Backdrop::glare(). Add it to its planet's layer.
/// Throws Error unless it has from 3 to max_atmosphere_cells cells.
TOUCHSTONE_API MeshObject atmosphere_ring(const Atmosphere& atmosphere, const Camera& camera,
                                          float glare);

}  // namespace touchstone
