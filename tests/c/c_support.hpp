// What the tests of the C interface share.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "touchstone/image.hpp"
#include "touchstone/touchstone.h"

/// In plain_c.c: adds (0, 0) (5, 0) (5, 5) to what is there.
extern "C" TouchstoneStatus add_triangle_from_c(TouchstoneBuilder* builder, uint32_t color);

#define ASSERT_OK(call) ASSERT_EQ(call, TOUCHSTONE_OK) << touchstone_message()

namespace touchstone {

/// A handle that is released with its scope.
template <typename Object>
struct Owned {
  Owned() = default;
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { touchstone_release(handle); }

  Object* handle = nullptr;
};

/// Whether a call gave the status `expected`, and a message that holds `words`.
inline testing::AssertionResult refused(TouchstoneStatus status, const char* words,
                                        TouchstoneStatus expected = TOUCHSTONE_BAD_INPUT) {
  const std::string message = touchstone_message();
  if (status == expected && message.find(words) != std::string::npos) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "status " << status << ": " << message;
}

/// A struct of defaults, with its size set.
template <typename Struct>
Struct blank() {
  Struct value{};
  value.struct_size = sizeof(value);
  return value;
}

inline TouchstonePixels pixels_of(const Image& image) {
  auto pixels = blank<TouchstonePixels>();
  pixels.data = const_cast<Rgba8*>(image.pixels().data());
  pixels.data_size = image.pixels().size_bytes();
  pixels.width = image.width();
  pixels.height = image.height();
  return pixels;
}

/// Has a software device, and a builder and a frame of `size`; the frame holds a red triangle.
class CInterface : public testing::Test {
 protected:
  static constexpr Size size{40, 24};

  void SetUp() override {
    ASSERT_OK(touchstone_device_create(nullptr, &device_.handle));
    ASSERT_OK(touchstone_builder_create(size.width, size.height, &builder_.handle));
    ASSERT_OK(add_triangle_from_c(builder_.handle, 0xFFFF0000));
    ASSERT_OK(touchstone_builder_finish(builder_.handle, &frame_.handle));
  }

  [[nodiscard]] Image rendered(const TouchstoneFrame* frame) const {
    Size sides;
    EXPECT_EQ(touchstone_frame_size(frame, &sides.width, &sides.height), TOUCHSTONE_OK);
    Image image(sides);
    const TouchstonePixels target = pixels_of(image);
    EXPECT_EQ(touchstone_render(device_.handle, frame, &target, nullptr), TOUCHSTONE_OK);
    return image;
  }

  Owned<TouchstoneDevice> device_;
  Owned<TouchstoneBuilder> builder_;
  Owned<TouchstoneFrame> frame_;
};

}  // namespace touchstone
