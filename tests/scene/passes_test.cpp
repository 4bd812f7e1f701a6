// Scenes that are drawn to a texture.
#include "staging.hpp"
#include "support/pixels.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::staging::passes_test {

TEST(SceneInAPass, FillsThatPassesTarget) {
  Scene scene;
  scene.camera = {.near = 1, .orthographic = Orthographic{.height = 6, .far = 101}};
  scene.add(object_of(
      polygon({{-2, -1, 5}, {-2, 1, 5}, {1, 1, 5}, {1, -1, 5}}, {.first = {.lit = false}})));
  const TextureRef screen = Texture::color_target({40, 30});
  FrameBuilder builder({200, 50});
  ScenePipeline().draw(scene, builder.begin_pass({.color = screen}));

  const auto device = make_software_device({.threads = 1});
  device->go_on(builder.finish());
  const Image expected = device->render(to_frame(scene, screen->size())).image;
  EXPECT_EQ(expected.at(20, 15), opaque_white);
  EXPECT_TRUE(same_pixels(expected, device->read(screen).color));
}

}  // namespace touchstone::staging::passes_test
