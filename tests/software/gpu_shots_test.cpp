// The software device against what a real GPU drew, with corners snapped as ours are.
#include "software/drawing.hpp"
#include "support/files.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/image_io.hpp"

namespace touchstone::gpu_shots_test {

// The GPU drew each line as a parallelogram. That lights the same pixels as the diamond-exit rule,
// but for one at each end, which is less than a pixel from it in x and in y.
bool is_at_end_of_line(const Frame& frame, int x, int y) {
  const auto is_near = [&](const Vertex& end) {
    return std::abs(end.x - static_cast<float>(x)) < 1 &&
           std::abs(end.y - static_cast<float>(y)) < 1;
  };
  return std::ranges::any_of(frame.commands(), [&](const Command& command) {
    const Draw* draw = std::get_if<Draw>(&command);
    return draw && draw->primitive == Primitive::lines &&
           std::ranges::any_of(draw->vertices, is_near);
  });
}

// The share of pixels that differ from the GPU's by more than `levels` in a color channel, and are
// not at the end of a line.
double share_beyond(const std::string& name, int levels) {
  const Frame frame = load_frame(shared_path("gpu-shots/frames/" + name + ".frame.json"));
  const Image ours = rendered(frame).image;
  const Image theirs = load_image(shared_path("gpu-shots/snapped/" + name + ".h100.png"));
  if (ours.size() != theirs.size()) return 1;
  double count = 0;
  for (int y = 0; y < ours.height(); ++y) {
    for (int x = 0; x < ours.width(); ++x) {
      const Rgba8 a = ours.at(x, y);
      const Rgba8 b = theirs.at(x, y);
      const int most = std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)});
      if (most > levels && !is_at_end_of_line(frame, x, y)) ++count;
    }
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

}  // namespace touchstone::gpu_shots_test
