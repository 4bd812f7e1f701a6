// The software device equals the executable specification. For a longer search, give
// --gtest_repeat=N --gtest_shuffle: each repeat then takes other seeds.
#include <gmock/gmock.h>

#include <cmath>
#include <functional>

#include "specification/specification.hpp"
#include "support/any_state.hpp"
#include "support/pixels.hpp"
#include "support/programs/random.hpp"
#include "support/random_frames.hpp"
#include "support/random_program_frames.hpp"
#include "touchstone/history.hpp"
#include "touchstone/names.hpp"
#include "touchstone/shader_compiler.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::device_test {

using testing::AssertionResult;

template <typename Value>
AssertionResult same_bits(const char* name, const BasicImage<Value>& expected,
                          const BasicImage<Value>& found) {
  if (expected.size() != found.size()) return testing::AssertionFailure() << name << ": wrong size";
  for (int y = 0; y < expected.height(); ++y) {
    for (int x = 0; x < expected.width(); ++x) {
      const Value a = expected.at(x, y);
      const Value b = found.at(x, y);
      if (a == b && std::signbit(a) == std::signbit(b)) continue;
      return testing::AssertionFailure() << name << " at (" << x << ", " << y << "): expected "
                                         << std::hexfloat << +a << ", found " << +b;
    }
  }
  return testing::AssertionSuccess();
}

AssertionResult same_texels(const Texels& expected, const Texels& found) {
  if (expected.size != found.size || expected.format != found.format) {
    return testing::AssertionFailure() << "texels: wrong size or format";
  }
  const auto [a, b] = std::ranges::mismatch(expected.words, found.words);
  if (a == expected.words.end()) return testing::AssertionSuccess();
  const std::size_t at = (a - expected.words.begin()) / texel_words(expected.format);
  return testing::AssertionFailure()
         << name_of(expected.format) << " at (" << at % found.size.width << ", "
         << at / found.size.width << "): expected " << std::hex << *a << ", found " << *b;
}

void check_render(Device& device, const Frame& frame, const specification::Result& expected) {
  const Rendering rendering = device.render(frame);
  ASSERT_TRUE(same_pixels(expected.targets.at(frame.main_pass().color).color, rendering.image));
  ASSERT_TRUE(
      same_bits("depth", expected.targets.at(frame.main_pass().depth).depth, rendering.depth));
  ASSERT_EQ(expected.counts.dropped, rendering.dropped);
}

// Gives the device the frame in parts, cut at random, and reads back every target.
void check_go_on(Device& device, const Frame& frame, const specification::Result& expected,
                 RandomDraws& random) {
  DrawCounts counts;
  FrameBuilder part = FrameBuilder::onto(frame.main_pass());
  const auto go_on = [&] {
    const DrawCounts more = device.go_on(part.finish());
    counts = {counts.dropped + more.dropped, counts.passed + more.passed};
  };
  for (const FramePass& pass : frame.passes()) {
    part.begin_pass(pass.pass);
    for (const Command& command : pass.commands) {
      part.add(command);
      // A pass's own depth target would not outlast the cut.
      if (!pass.pass.depth || random.chance(0.6)) continue;
      go_on();
      part.begin_pass(pass.pass);
    }
  }
  go_on();
  for (const auto& [target, contents] : expected.targets) {
    const TargetContents found = device.read(target);
    if (!contents.color.empty()) {
      ASSERT_TRUE(same_pixels(contents.color, found.color));
    }
    ASSERT_TRUE(same_texels(contents.texels, found.texels));
    ASSERT_TRUE(same_bits("depth", contents.depth, found.depth));
    ASSERT_TRUE(same_bits("stencil", contents.stencil, found.stencil));
  }
  ASSERT_EQ(expected.counts.dropped, counts.dropped);
  ASSERT_EQ(expected.counts.passed, counts.passed);
}

void check_history(const Frame& frame, const specification::Result& expected, RandomDraws& random) {
  const FramePass& any = frame.passes()[random.below(static_cast<int>(frame.passes().size()))];
  const TextureRef& target = any.pass.color ? any.pass.color : frame.main_pass().color;
  const int x = random.below(target->size().width);
  const int y = random.below(target->size().height);
  SCOPED_TRACE(testing::Message() << "the history of (" << x << ", " << y << ")");
  const TargetContents& contents = expected.targets.at(target);
  const PixelHistory history = pixel_history(frame, x, y, target);
  if (!contents.color.empty()) {
    ASSERT_EQ(history.color, contents.color.at(x, y));
    ASSERT_EQ(history.steps.empty() ? opaque_black : history.steps.back().after, history.color);
  } else if (!history.steps.empty()) {
    const std::vector<float> channels = channels_of(contents.texels);
    for (int i = 0; i < 4; ++i) {
      ASSERT_THAT(static_cast<float>(history.steps.back().value_after.value()[i]),
                  testing::NanSensitiveFloatEq(channels[4 * (y * target->size().width + x) + i]));
    }
  }
  if (target == frame.main_pass().color) {
    ASSERT_EQ(history.depth, expected.targets.at(frame.main_pass().depth).depth.at(x, y));
  }
}

void check_frames(int count, const std::function<Frame(int seed)>& make_frame) {
  std::vector<std::unique_ptr<Device>> devices;
  for (const std::string& simd : simd_targets()) {
    const int threads = devices.empty() ? 2 : 1;
    devices.push_back(make_software_device({.threads = threads, .simd = simd, .keep_depth = true}));
  }
  const int first =
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() * count : 0;
  for (int seed = first; seed < first + count && !testing::Test::HasFatalFailure(); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    const Frame frame = make_frame(seed);
    const specification::Result expected = specification::render(frame);
    RandomDraws random(seed, frame.size());
    for (const std::unique_ptr<Device>& device : devices) {
      SCOPED_TRACE(device->info().name);
      ASSERT_NO_FATAL_FAILURE(check_render(*device, frame, expected));
      ASSERT_NO_FATAL_FAILURE(check_go_on(*device, frame, expected, random));
    }
    for (int i = 0; i < 4; ++i) ASSERT_NO_FATAL_FAILURE(check_history(frame, expected, random));
  }
}

Size small_size(int seed) { return {1 + seed % 53, 1 + seed % 37}; }

// Three draws over noise, each changed by `change`.
Frame changed_draws(int seed, Size size, const std::function<void(RandomDraws&, Draw&)>& change) {
  RandomDraws random(seed, size);
  FrameBuilder builder(size);
  builder.clear(random.clear(false)).copy({.source = Texture::create(random.noise(size))});
  for (int i = 0; i < 3; ++i) {
    Draw draw = random.draw();
    change(random, draw);
    builder.draw(draw);
  }
  return builder.finish();
}

void set_vertices(Draw& draw, std::vector<Vertex> vertices) {
  draw.vertices = std::move(vertices);
  draw.indices.reset();
  draw.uv2 = {};
}

TEST(Specification, FramesOfPasses) {
  check_frames(400, [](int seed) { return random_frame(seed, {.size = small_size(seed)}); });
}

TEST(Specification, TargetsOfSeveralTiles) {
  check_frames(10, [](int seed) {
    return random_frame(seed, {.size = {130 + seed * 37 % 200, 130 + seed * 53 % 100}});
  });
}

TEST(Specification, ProgramsFormatsAndSamples) {
  if (!has_shader_compiler()) GTEST_SKIP() << "needs the shader compiler";
  check_frames(200, [](int seed) {
    const Size size =
        seed % 40 == 39 ? Size{131 + seed % 150, 70} : Size{1 + seed % 31, 1 + seed % 23};
    return random_program_frame(seed, size);
  });
}

TEST(Specification, ProgramsWithBranchesLoopsAndLookUps) {
  if (!has_shader_compiler()) GTEST_SKIP() << "needs the shader compiler";
  check_frames(60, [](int seed) { return trial::random_program(seed, {21, 14}).frame(); });
}

// Small triangles are packed, in quads if the program takes derivatives, and large ones between
// them wait in the queue. The last program reads a texture of 16x16 at its texels' centers.
TEST(Specification, CommonStatesWithPrograms) {
  if (!has_shader_compiler()) GTEST_SKIP() << "needs the shader compiler";
  std::vector<ProgramRef> programs;
  for (const char* rest :
       {"in vec2 a; void main() { o = texture(image, a * 2); }",
        "in vec4 a; layout(location = 1) flat in vec3 b;"
        "void main() { o = gl_FrontFacing ? a * texture(image, b.xy) : a.wzyx * b.z; }",
        "in vec4 a; layout(location = 1) in float b;"
        "void main() { o = a + 4 * fwidth(b) - textureLod(image, a.xy, b); }",
        "in float a; void main() { o = a * texture(image, gl_FragCoord.xy / 16); }"}) {
    const std::string head =
        "#version 450\nlayout(binding = 0) uniform sampler2D image;\n"
        "layout(location = 0) out vec4 o;\nlayout(location = 0) ";
    programs.push_back(program_from_glsl({"common.frag", head + rest}, ShaderStage::fragment, ""));
  }
  const auto change = [&](RandomDraws& random, Draw& draw) {
    const std::array blends{blend::off, blend::alpha, blend::add, blend::premultiplied};
    const std::array shapes{Shape::tiny, Shape::small, Shape::large};
    const Shape shape = shapes.at(random.below(shapes.size()));
    const bool blends_in = random.chance(0.4);
    draw = {.state = {.depth_test = random.chance(0.7) ? Compare::greater_equal : Compare::always,
                      .depth_write = random.chance(0.7),
                      .blend = blends_in ? blends.at(random.below(4)) : blend::off},
            .vertices = random.triangles({shape, shape == Shape::large ? 3 : 90})};
    if (blends_in) draw.state.blend_alpha = blends.at(random.below(4));
    draw.state.color_mask =
        random.chance(0.2) ? any_value<ColorMask>(random) : ColorMask{.a = true};
    if (random.chance(0.1)) draw.state.color_mask = {false, false, false, false};
    if (random.chance(0.2)) draw.state.scissor = random.rect();
    draw.program = BoundProgram(programs.at(random.below(static_cast<int>(programs.size()))));
    draw.program.set_texture(
        "image", random.chance(0.3) ? Texture::create(random.noise({16, 16})) : random.texture(),
        {random.chance(0.5) ? Filter::bilinear : any_value<Filter>(random),
         any_value<Addressing>(random)});
    std::vector<float> varyings(draw.vertices.size() * varying_count(*draw.program.program()),
                                0.5F);
    for (std::size_t i = 0, step = 1 + random.below(3); i < varyings.size(); i += step) {
      varyings[i] = static_cast<float>(random.between(-0.2, 1.2));
    }
    draw.varyings = std::move(varyings);
  };
  check_frames(200, [&](int seed) {
    return changed_draws(seed, seed % 25 == 0 ? Size{150, 70} : small_size(seed), change);
  });
}

TEST(Specification, WildVertices) {
  check_frames(200, [](int seed) {
    return changed_draws(seed, small_size(seed), [](RandomDraws& random, Draw& draw) {
      set_vertices(draw, random.wild_triangles(4));
      if (!draw.state.stage2 || random.chance(0.5)) return;
      std::vector<Uv> own;
      for (const Vertex& vertex : random.wild_triangles(4)) own.push_back({vertex.u, vertex.v});
      draw.uv2 = own;
    });
  });
}

TEST(Specification, SteepPerspectiveAndFarCorners) {
  check_frames(200, [](int seed) {
    return changed_draws(seed, small_size(seed), [](RandomDraws& random, Draw& draw) {
      draw.state.texture = random.texture();
      set_vertices(draw,
                   random.triangles({.shape = random.chance(0.6) ? Shape::far : Shape::large,
                                     .count = 2,
                                     .rhw_ratio = random.chance(0.3) ? 1 : random.scale(1, 1e9),
                                     .uv_span = random.scale(0.1, 1e7),
                                     .uv_reach = random.scale(0.1, 1e7)}));
    });
  });
}

// Values that a random one would never hit: the ends of each range, and ties.
TEST(Specification, ExtremeAttributes) {
  check_frames(200, [](int seed) {
    return changed_draws(seed, small_size(seed), [](RandomDraws& random, Draw& draw) {
      draw.state = {.texture = random.texture(),
                    .filter = any_value<Filter>(random),
                    .address = any_value<Addressing>(random),
                    .depth_write = true,
                    .color_mask = {.a = true},
                    .border = any_value<Rgba8>(random)};
      const std::array is_extreme{random.chance(0.5), random.chance(0.5), random.chance(0.3)};
      std::vector<Vertex> vertices =
          random.triangles({random.chance(0.7) ? Shape::grid : Shape::large, 8});
      for (Vertex& vertex : vertices) {
        vertex.z = random.chance(0.7) ? -0.0F : 1;
        if (is_extreme[0]) vertex.color = (vertex.color & 0x01010101) * 255;
        if (is_extreme[1]) vertex.rhw = static_cast<float>(random.scale(1e-16, 1e16));
        if (is_extreme[2]) vertex.u = vertex.v = static_cast<float>(random.below(2)) * 0.75F;
      }
      set_vertices(draw, vertices);
    });
  });
}

// Levels that are black and white by turns show the last bits of the detail. It has the least
// precision where rhw is low, a long way from the first corner.
TEST(Specification, TheDetailOfLongTrianglesAndLines) {
  std::vector<Image> levels;
  for (int side = 1024; side > 0; side /= 2) {
    levels.emplace_back(Size{side, 1}, levels.size() % 2 == 0 ? opaque_black : opaque_white);
  }
  const TextureRef texture = Texture::from_levels(levels);
  check_frames(100, [&](int seed) {
    return changed_draws(seed, {48, 32}, [&](RandomDraws& random, Draw& draw) {
      const auto length = static_cast<float>(random.scale(1e3, 1e6));
      const auto near = [&] { return static_cast<float>(random.between(0, 40)); };
      const auto low = static_cast<float>(random.scale(1e-4, 1e-2));
      draw = {.primitive = random.chance(0.3) ? Primitive::lines : Primitive::triangles,
              .state = {.texture = texture, .filter = Filter::trilinear, .line_width = 9},
              .vertices = {{.x = -length, .y = -length, .u = low * length / 30},
                           {.x = 20 + near(), .y = 20 + near(), .rhw = low},
                           {.x = length, .y = near() - length}}};
    });
  });
}

TEST(Specification, WideLinesAndLargePoints) {
  check_frames(100, [](int seed) {
    const Size size = seed % 25 == 0 ? Size{150, 140} : small_size(seed);
    return changed_draws(seed, size, [](RandomDraws& random, Draw& draw) {
      draw.primitive = random.chance(0.7) ? Primitive::lines : Primitive::points;
      // In sixteenths, so that some are ties.
      const auto width = static_cast<float>(std::round(random.scale(2, 16384)) / 16);
      draw.state.line_width = draw.state.point_size = width;
      set_vertices(draw, random.triangles({static_cast<Shape>(random.below(6)), 4}));
    });
  });
}

// The states that most draws have, which take the device's fast paths.
TEST(Specification, CommonStates) {
  check_frames(200, [](int seed) {
    const Size size = seed % 25 == 0 ? Size{150, 140} : small_size(seed);
    return changed_draws(seed, size, [](RandomDraws& random, Draw& draw) {
      const std::array blends{blend::off, blend::off,           blend::alpha,
                              blend::add, blend::premultiplied, blend::add_alpha};
      draw.state = {.texture = random.chance(0.8) ? random.texture() : nullptr,
                    .filter = random.chance(0.7) ? Filter::bilinear : Filter::trilinear,
                    .address = {random.chance(0.7) ? Address::wrap : Address::clamp},
                    .depth_test = random.chance(0.7) ? Compare::greater_equal : Compare::always,
                    .depth_write = random.chance(0.6),
                    .blend = blends.at(random.below(blends.size()))};
      if (random.chance(0.2)) draw.state.alpha_test = AlphaTest{.reference = 60};
      std::vector<Vertex> vertices(draw.vertices.begin(), draw.vertices.end());
      const std::array is_constant{random.chance(0.4), random.chance(0.4), random.chance(0.3),
                                   random.chance(0.2)};
      const std::uint32_t color = random.chance(0.5) ? 0xFFFFFFFF : random.bits();
      for (Vertex& vertex : vertices) {
        if (is_constant[0]) vertex.rhw = 0.75F;
        if (is_constant[1]) vertex.color = color;
        if (is_constant[2]) vertex.z = 0.625F;
        if (is_constant[3]) vertex.u = vertex.v = 0.3F;
      }
      set_vertices(draw, vertices);
    });
  });
}

}  // namespace touchstone::device_test
