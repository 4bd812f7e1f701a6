// A scene in another look, through the C interface.
#include "c_support.hpp"
#include "support/pixels.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone::looks_test {

TEST_F(CInterface, DrawsJudgesAndExplainsASceneInAnotherLook) {
  Owned<TouchstoneFrame> frame;
  ASSERT_OK(touchstone_frame_load("scenes/looks/bloom.scene.json", 0, 0, &frame.handle));
  const Image golden = load_image("golden/looks/bloom.png");
  EXPECT_TRUE(same_pixels(golden, rendered(frame.handle)));

  const TouchstonePixels shot = pixels_of(golden);
  auto options = blank<TouchstoneVerifyOptions>();
  options.subpixel_bits = 4;
  ASSERT_OK(touchstone_verify(frame.handle, &shot, &options, nullptr));
  auto explanation = blank<TouchstoneExplanation>();
  ASSERT_OK(touchstone_explain_pass(frame.handle, "scene", 96, 100, nullptr, &explanation));
  EXPECT_THAT(explanation.text, testing::HasSubstr("world[0]"));
}

}  // namespace touchstone::looks_test
