// Frames that are captured from a live program, against real drivers' pictures of them.
#include <gmock/gmock.h>

#include "touchstone/image_io.hpp"
#include "touchstone/opengl.hpp"
#include "touchstone/verify.hpp"

namespace touchstone {
namespace {

constexpr int frame_count = 22;
constexpr int multisampled_lines = 12;

template <typename Change>
Image changed(const Image& picture, Change change) {
  Image result = picture;
  for (int y = 0; y < picture.height(); ++y) {
    for (int x = 1; x < picture.width(); ++x) {
      result.at(x, y) = change(picture.at(x, y), picture.at(x - 1, y));
    }
  }
  return result;
}

class Freedom : public testing::TestWithParam<int> {
 protected:
  static Image shot(const std::string& driver) {
    return load_image(driver + "/" + std::to_string(GetParam()) + ".png");
  }
  [[nodiscard]] std::uint64_t outside(const Image& picture) const {
    return verify(frame_, picture, {.threads = 1}).outside;
  }

 private:
  Frame frame_ = record_program({FREEDOMS}, {.frame = GetParam(), .draws = true}).frame.value();
};

TEST_P(Freedom, HoldsRealDriversButNotATintOrAShift) {
  const Image h100 = shot("h100");
  EXPECT_EQ(outside(h100), 0);
  // With samples, llvmpipe leaves a row out of some level lines.
  EXPECT_EQ(outside(shot("llvmpipe")) > 0, GetParam() == multisampled_lines);

  const auto tint = [](Rgba8 own, Rgba8 /*left*/) {
    const auto less = [](int channel) { return static_cast<std::uint8_t>(channel * 96 / 100); };
    return Rgba8{less(own.r), less(own.g), less(own.b), own.a};
  };
  EXPECT_GT(outside(changed(h100, tint)), 10);
  EXPECT_GT(outside(changed(h100, [](Rgba8 /*own*/, Rgba8 left) { return left; })), 10);
}

INSTANTIATE_TEST_SUITE_P(Each, Freedom, testing::Range(1, frame_count + 1));

}  // namespace
}  // namespace touchstone
