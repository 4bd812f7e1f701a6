// What must never change a pixel.
#include <cfenv>
#include <thread>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "software/drawing.hpp"
#include "touchstone/history.hpp"

namespace touchstone::same_bytes_test {

// Every state, then the common ones in bulk, then wild vertices.
Frame busy_frame(int seed) {
  const Size size{131 + seed * 29 % 170, 67 + seed * 17 % 90};
  RandomDraws random(seed, size);
  const Frame any = random.frame(12);
  std::vector<Command> commands(any.commands().begin(), any.commands().end());
  State state{.texture = Texture::create(random.noise({64, 64})),
              .depth_test = Compare::greater_equal,
              .depth_write = true};
  commands.emplace_back(Draw{.state = state, .vertices = random.triangles({Shape::tiny, 2000})});
  state.alpha_test = AlphaTest{.reference = 70};
  commands.emplace_back(Draw{.state = state, .vertices = random.triangles({Shape::large, 4})});
  state = {.texture = state.texture, .blend = blend::alpha};
  commands.emplace_back(Draw{.state = state, .vertices = random.triangles({Shape::small, 200})});
  state = random.state();
  state.blend = blend::alpha;
  commands.emplace_back(Draw{.state = state, .vertices = random.wild_triangles(12)});
  return frame_of(size, commands);
}

testing::AssertionResult same_rendering(const Rendering& expected, const Rendering& actual) {
  if (auto pixels = same_pixels(expected.image, actual.image); !pixels) return pixels;
  if (expected.depth != actual.depth) return testing::AssertionFailure() << "depths differ";
  if (expected.dropped != actual.dropped || expected.warnings != actual.warnings) {
    return testing::AssertionFailure() << "dropped counts or warnings differ";
  }
  return testing::AssertionSuccess();
}

void expect_same_bytes(const SoftwareOptions& options) {
  const auto device = make_software_device(options);
  Rendering reused;
  for (int seed = 0; seed < 12; ++seed) {
    const Frame frame = busy_frame(seed);
    device->render_into(frame, reused);
    ASSERT_TRUE(same_rendering(rendered(frame), reused)) << "seed " << seed;
  }
}

TEST(SameBytes, OnEverySimdTarget) {
  ASSERT_FALSE(simd_targets().empty());
  for (const std::string& simd : simd_targets()) {
    SCOPED_TRACE(simd);
    expect_same_bytes({.threads = 1, .simd = simd, .keep_depth = true});
  }
}

TEST(SameBytes, OnAnyNumberOfThreads) {
  for (const int threads : {2, 3, 7}) {
    SCOPED_TRACE(threads);
    expect_same_bytes({.threads = threads, .keep_depth = true});
  }
}

TEST(SameBytes, WithOrWithoutTheDepthKept) {
  const Frame frame = busy_frame(1);
  const Rendering rendering = make_software_device()->render(frame);
  EXPECT_TRUE(same_pixels(rendered(frame).image, rendering.image));
  EXPECT_TRUE(rendering.depth.empty());
}

TEST(SameBytes, HoweverDrawsAreBatched) {
  constexpr Size size{141, 83};
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    RandomDraws random(seed, size);
    State state = random.state();
    if (seed % 2 == 0) {
      state = {.texture = state.texture,
               .depth_test = Compare::greater_equal,
               .depth_write = true,
               .blend = seed % 4 == 0 ? blend::off : blend::alpha,
               .alpha_test = state.alpha_test};
    }
    std::vector<Vertex> all;
    std::vector<Command> apart;
    for (int i = 0; i < 100; ++i) {
      const auto one = random.triangles({i % 9 == 0 ? static_cast<Shape>(i % 6) : Shape::small});
      all.insert(all.end(), one.begin(), one.end());
      apart.emplace_back(Draw{.state = state, .vertices = one});
    }
    ASSERT_TRUE(same_rendering(rendered(frame_of(size, {Draw{.state = state, .vertices = all}})),
                               rendered(frame_of(size, apart))));
  }
}

TEST(SameBytes, OnALargerTarget) {
  for (int seed = 0; seed < 6; ++seed) {
    const Frame frame = busy_frame(seed);
    const Image small = rendered(frame).image;
    const Image large = drawn({517, 301}, {frame.commands().begin(), frame.commands().end()});
    for (int y = 0; y < small.height(); ++y) {
      ASSERT_TRUE(std::ranges::equal(small.row(y), large.row(y).first(small.width())))
          << "seed " << seed << ", row " << y;
    }
  }
}

void flush_denormals() {
#if defined(__x86_64__)
  _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
  std::uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  asm volatile("msr fpcr, %0" : : "r"(control | 1U << 24));
#endif
}

TEST(SameBytes, WhateverTheCallersRoundingAndFlushing) {
  const Frame busy = busy_frame(2);
  std::vector<Command> commands(busy.commands().begin(), busy.commands().end());
  commands.emplace_back(quad(0, 0, 9, 9, 0xFFFFFFFF, {.depth_write = true}, 1e-41F));
  const Frame frame = frame_of(busy.size(), commands);
  const Rendering expected = rendered(frame);
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    Rendering actual;
    int mode_after = 0;
    std::thread([&] {
      std::fesetround(mode);
      flush_denormals();
      actual = make_software_device({.threads = 2, .keep_depth = true})->render(frame);
      mode_after = std::fegetround();
    }).join();
    EXPECT_TRUE(same_rendering(expected, actual));
    EXPECT_EQ(mode_after, mode);
  }
}

TEST(SameBytes, WhileOtherDevicesRender) {
  const Frame frame = busy_frame(3);
  std::vector<Rendering> renderings(4);
  std::vector<std::thread> threads;
  threads.reserve(renderings.size());
  for (Rendering& rendering : renderings) {
    threads.emplace_back([&frame, target = &rendering] {
      make_software_device({.threads = 2, .keep_depth = true})->render_into(frame, *target);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (const Rendering& rendering : renderings) {
    EXPECT_TRUE(same_rendering(rendered(frame), rendering));
  }
}

TEST(SoftwareOptions, BadOnesAreRefused) {
  EXPECT_THROW(make_software_device({.threads = -1}), Error);
  EXPECT_THROW(make_software_device({.simd = "abacus"}), Error);
}

TEST(PixelHistory, EndsAtTheRenderedPixel) {
  std::size_t steps = 0;
  for (int seed = 0; seed < 12; ++seed) {
    const Frame frame = busy_frame(seed);
    const Rendering rendering = rendered(frame);
    RandomDraws random(seed, frame.size());
    for (int i = 0; i < 40; ++i) {
      const int x = random.below(frame.size().width);
      const int y = random.below(frame.size().height);
      SCOPED_TRACE(testing::Message() << "seed " << seed << ", pixel " << x << ", " << y);
      const PixelHistory history = pixel_history(frame, x, y);
      Rgba8 color = opaque_black;
      for (const PixelStep& step : history.steps) {
        ASSERT_EQ(step.before, color);
        color = step.after;
      }
      ASSERT_EQ(color, rendering.image.at(x, y));
      ASSERT_EQ(history.color, color);
      ASSERT_EQ(history.depth, rendering.depth.at(x, y));
      steps += history.steps.size();
    }
  }
  EXPECT_GT(steps, 1000);
}

}  // namespace touchstone::same_bytes_test
