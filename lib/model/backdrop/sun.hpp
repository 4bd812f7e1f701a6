// The sun's sprites and lens flares, which answer to how much of it showed in the frame before.
#pragma once

#include <array>

#include "touchstone/backdrop.hpp"

namespace touchstone {

class Sun {
 public:
  /// `direction` is a unit vector. `images` must hold the textures of all that is drawn.
  Sun(Vec3 direction, const BackdropImages& images, bool flares);

  /// `visibility` is in pixels of the frame.
  void submit(Scene& scene, Size size, float visibility);

  [[nodiscard]] float glare() const { return glare_; }

 private:
  void add_flares(Scene& scene, Vec3 seen) const;

  Vec3 direction_;
  TextureRef core_;
  TextureRef halo_;
  TextureRef rays_;
  std::array<TextureRef, 4> flare_textures_;
  bool flares_;
  float glare_ = 0;
  float halo_gray_ = 0;
};

}  // namespace touchstone
