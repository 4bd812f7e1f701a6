// The software device against what a real GPU drew under the same rules.
#include "software/drawing.hpp"
#include "support/files.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone {
namespace {

// The share of pixels that differ from the GPU's by more than `levels` in a color channel.
double share_beyond(const std::string& name, int levels) {
  const Image ours =
      rendered(load_frame(shared_path("gpu-shots/frames/" + name + ".frame.json"))).image;
  const Image theirs = load_image(shared_path("gpu-shots/snapped/" + name + ".h100.png"));
  if (ours.size() != theirs.size()) return 1;
  double count = 0;
  for (std::size_t i = 0; i < ours.pixels().size(); ++i) {
    const Rgba8 a = ours.pixels()[i];
    const Rgba8 b = theirs.pixels()[i];
    if (std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}) > levels) ++count;
  }
  return count / static_cast<double>(ours.size().area());
}

TEST(RealGpu, CoversTheSamePixels) {
  SKIP_WITHOUT_SHARED_DATA();
  EXPECT_EQ(share_beyond("coverage", 0), 0);
}

TEST(RealGpu, ShadesWithinThreeLevels) {
  SKIP_WITHOUT_SHARED_DATA();
  for (const char* name : {"dense", "fleet", "layers", "particles", "terrain"}) {
    EXPECT_EQ(share_beyond(name, 3), 0) << name;
  }
  // The rest lie at the alpha test's threshold.
  EXPECT_LT(share_beyond("foliage", 3), 0.0005);
}

}  // namespace
}  // namespace touchstone
