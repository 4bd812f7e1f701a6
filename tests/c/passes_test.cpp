// Every state, clip space, passes and held targets, through the C interface.
#include <array>
#include <string>
#include <vector>

#include "c/through_c.hpp"
#include "core/state_fields.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/frame_file.hpp"
#include "touchstone/software_device.hpp"

namespace touchstone::passes_test {

using testing::ElementsAre;
using testing::HasSubstr;

// Field by field, so that a failure names it. Textures need only have one size.
template <typename Value>
void expect_same(const Value& expected, const Value& found) {
  if constexpr (StateGroup<Value>) {
    for_each_field<Value>([&](const auto& each) {
      SCOPED_TRACE(each.key);
      expect_same(expected.*each.member, found.*each.member);
    });
  } else if constexpr (is_optional<Value>) {
    ASSERT_EQ(expected.has_value(), found.has_value());
    if (expected) expect_same(*expected, *found);
  } else if constexpr (std::is_same_v<Value, TextureRef>) {
    EXPECT_TRUE(expected ? found && found->size() == expected->size() : !found);
  } else {
    EXPECT_TRUE(expected == found);
  }
}

class CPasses : public CInterface {
 protected:
  void SetUp() override {
    CInterface::SetUp();
    ASSERT_OK(touchstone_target_create(TOUCHSTONE_TARGET_COLOR, 4, 2, 0, &color_.handle));
    ASSERT_OK(touchstone_target_create(TOUCHSTONE_TARGET_DEPTH, 4, 2, 0, &depth_.handle));
    pass_ = {sizeof pass_, "screen", color_.handle, depth_.handle};
  }

  // What the library made of the commands so far.
  Frame understood() {
    Owned<TouchstoneFrame> frame;
    const std::string file = folder_ / "a.frame.json";
    EXPECT_FALSE(touchstone_builder_finish(builder_.handle, &frame.handle) ||
                 touchstone_frame_save(frame.handle, file.c_str()))
        << touchstone_message();
    return load_frame(file);
  }

  State state_understood(TouchstoneDraw draw) {
    draw.struct_size = sizeof draw;
    EXPECT_EQ(touchstone_builder_draw(builder_.handle, &draw), TOUCHSTONE_OK);
    return std::get<Draw>(understood().commands().back()).state;
  }

  TouchstoneStatus read(const Owned<TouchstoneTexture>& target, TouchstoneRead where) {
    where.struct_size = sizeof where;
    return touchstone_device_read(device_.handle, target.handle, &where);
  }

  TemporaryFolder folder_;
  Owned<TouchstoneTexture> color_;
  Owned<TouchstoneTexture> depth_;
  TouchstonePass pass_{};
};

// Random states and saved frames both come from the table of state, so this fails for a field
// that touchstone.h, lib/c/state.cpp or through_c.cpp lacks, whether or not it changes a pixel.
TEST_F(CPasses, RandomFramesAreThoseThatCppBuilds) {
  const auto reference = make_software_device({.threads = 1});
  for (int seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    const GivenCommands given = random_commands(seed, {.size = size});
    ThroughC through(builder_.handle);
    through.adopt_main_pass(given.main_pass);
    for (const auto& each : given.commands) {
      std::visit([&](const auto& command) { through.add(command); }, each);
    }
    Owned<TouchstoneFrame> frame;
    ASSERT_OK(touchstone_builder_finish(builder_.handle, &frame.handle));
    const Frame expected = random_frame(seed, {.size = size});
    ASSERT_TRUE(same_pixels(reference->render(expected).image, rendered(frame.handle)));

    const std::string file = folder_ / "c.frame.json";
    ASSERT_OK(touchstone_frame_save(frame.handle, file.c_str()));
    const Frame found = load_frame(file);
    ASSERT_EQ(found.commands().size(), expected.commands().size());
    for (std::size_t i = 0; i < found.commands().size(); ++i) {
      ASSERT_EQ(found.commands()[i].index(), expected.commands()[i].index());
      if (const auto* draw = std::get_if<Draw>(&expected.commands()[i])) {
        State state = draw->state;
        if (state.stage2 && !draw->uv2.empty()) state.stage2->tiling = 1;  // Unused, so not saved.
        expect_same(state, std::get<Draw>(found.commands()[i]).state);
      }
    }
  }
}

TEST_F(CPasses, ZerosAreTheDefaults) {
  EXPECT_EQ(state_understood({}), State{});
  const auto filter = blank<TouchstoneFilter>();
  const auto stencil = blank<TouchstoneStencil>();
  EXPECT_EQ(state_understood(
                {.filter = TOUCHSTONE_FILTER_POINT, .full_filter = &filter, .stencil = &stencil}),
            State{.stencil = Stencil{}});
}

TEST_F(CPasses, AlphaBlendsAsColorDoesInWhateverIsNotGiven) {
  const TouchstoneBlend add{TOUCHSTONE_FACTOR_ONE, TOUCHSTONE_FACTOR_ONE};
  const uint32_t max = TOUCHSTONE_EQUATION_MAX;
  const Blend expected{BlendFactor::one, BlendFactor::one, BlendEquation::max};
  EXPECT_EQ(state_understood({.blend = &add, .blend_alpha_equation = &max}).blend_alpha, expected);
  EXPECT_EQ(state_understood({.blend_alpha = &add, .blend_equation = max}).blend_alpha, expected);
}

TEST_F(CPasses, ClipVerticesAloneAreInOpenGlsConvention) {
  const std::array<TouchstoneClipVertex, 1> point{{{0.5, 1, -1, 2}}};
  const TouchstoneDraw draw{.struct_size = sizeof draw,
                            .vertex_count = 1,
                            .primitive = TOUCHSTONE_PRIMITIVE_POINTS,
                            .clip_vertices = point.data()};
  ASSERT_OK(touchstone_builder_draw(builder_.handle, &draw));
  const Vertex vertex = std::get<Draw>(understood().commands()[0]).vertices[0];
  EXPECT_THAT((std::array{vertex.x, vertex.y, vertex.z}), ElementsAre(24.5, 5.5, 0.25));
}

TEST_F(CPasses, ADeviceGoesOnAndIsReadBack) {
  Owned<TouchstoneBuilder> builder;
  ASSERT_OK(touchstone_builder_create_onto(&pass_, &builder.handle));
  for (const uint32_t x : {1, 2}) {
    const uint32_t color = 0xFF000000 + x;
    const float depth = 0.25F * static_cast<float>(x);
    const TouchstoneRect rect{static_cast<int32_t>(x), 1, 1, 1};
    const TouchstoneClear clear{sizeof clear, &color, &depth, &rect, &x};
    Owned<TouchstoneFrame> frame;
    TouchstoneCounts counts{sizeof counts, 9, 9};
    ASSERT_OK(touchstone_builder_clear(builder.handle, &clear));
    ASSERT_OK(touchstone_builder_finish(builder.handle, &frame.handle));
    ASSERT_OK(touchstone_device_go_on(device_.handle, frame.handle, &counts));
    EXPECT_EQ(counts.dropped, 0U);
  }
  const TouchstoneRect rect{1, 1, 3, 1};
  const Image image({3, 1});
  const TouchstonePixels pixels = pixels_of(image);
  std::array<float, 3> depths{};
  std::array<uint8_t, 8> stencils{};
  ASSERT_OK(read(color_, {.rect = &rect, .color = &pixels}));
  ASSERT_OK(read(depth_, {.rect = &rect, .depth = depths.data(), .capacity = 3}));
  ASSERT_OK(read(depth_, {.stencil = stencils.data(), .capacity = 8}));
  EXPECT_THAT(image.pixels(), ElementsAre(Rgba8{0, 0, 1, 255}, Rgba8{0, 0, 2, 255}, opaque_black));
  EXPECT_THAT(depths, ElementsAre(0.25, 0.5, 0));
  EXPECT_THAT(stencils, ElementsAre(0, 0, 0, 0, 0, 1, 2, 0));
}

TEST_F(CPasses, AFramesOwnTargetIsReadBack) {
  Owned<TouchstoneTexture> target;
  const Image image(size);
  const TouchstonePixels pixels = pixels_of(image);
  ASSERT_OK(touchstone_device_go_on(device_.handle, frame_.handle, nullptr));
  ASSERT_OK(touchstone_frame_target(frame_.handle, TOUCHSTONE_TARGET_COLOR, &target.handle));
  ASSERT_OK(read(target, {.color = &pixels}));
  EXPECT_TRUE(same_pixels(rendered(frame_.handle), image));
}

TEST_F(CPasses, ExplainFollowsAPassAndItsCopy) {
  const TouchstoneCopy copy{.struct_size = sizeof copy, .source = color_.handle, .to_x = 10};
  Owned<TouchstoneFrame> frame;
  ASSERT_OK(touchstone_builder_begin_pass(builder_.handle, &pass_));
  ASSERT_OK(add_triangle_from_c(builder_.handle, 0xFF00FF00));
  ASSERT_OK(touchstone_builder_begin_pass(builder_.handle, nullptr));
  ASSERT_OK(touchstone_builder_copy(builder_.handle, &copy));
  ASSERT_OK(touchstone_builder_finish(builder_.handle, &frame.handle));

  auto explanation = blank<TouchstoneExplanation>();
  ASSERT_OK(touchstone_explain(frame.handle, 13, 1, nullptr, &explanation));
  EXPECT_THAT(explanation.text, HasSubstr(R"(copy 3, from (3, 1) of pass 1 "screen")"));
  ASSERT_OK(touchstone_explain_pass(frame.handle, "screen", 3, 1, nullptr, &explanation));
  EXPECT_EQ(explanation.color, 0xFF00FF00);
  EXPECT_THAT(explanation.text, HasSubstr("draw 1, primitive 0: written"));
  EXPECT_TRUE(refused(touchstone_explain_pass(frame.handle, nullptr, 0, 0, nullptr, &explanation),
                      "pass: expected a pointer"));
}

TEST_F(CPasses, BadTargetsPassesAndCopiesAreRefused) {
  TouchstoneTexture* texture = nullptr;
  const Image image({4, 2});
  const TouchstonePixels pixels = pixels_of(image);
  EXPECT_TRUE(refused(touchstone_target_create(2, 1, 1, 0, &texture), "kind: expected 0 to 1"));
  EXPECT_TRUE(refused(touchstone_target_create(0, 0, 1, 0, &texture), "target size"));
  EXPECT_TRUE(refused(
      touchstone_target_create(TOUCHSTONE_TARGET_DEPTH, 1, 1, TOUCHSTONE_MIPS_BOX, &texture),
      "mips: expected none for a depth target"));
  EXPECT_TRUE(refused(touchstone_texture_read(color_.handle, &pixels), "touchstone_device_read"));

  const auto begin = [&](const void* color, const TouchstoneTexture* depth) {
    const TouchstonePass pass{sizeof pass, nullptr, static_cast<const TouchstoneTexture*>(color),
                              depth};
    return touchstone_builder_begin_pass(builder_.handle, &pass);
  };
  EXPECT_TRUE(refused(begin(nullptr, nullptr), "expected a color or depth target"));
  EXPECT_TRUE(refused(begin(depth_.handle, nullptr), "pass.color: expected a color target"));
  EXPECT_TRUE(refused(begin(frame_.handle, depth_.handle),
                      "pass.color: expected a texture, found a frame", TOUCHSTONE_BAD_HANDLE));
  const auto copy = blank<TouchstoneCopy>();
  EXPECT_TRUE(refused(touchstone_builder_copy(builder_.handle, &copy),
                      "copy.source: expected a texture, found null", TOUCHSTONE_BAD_HANDLE));
  EXPECT_TRUE(understood().commands().empty());
}

TEST_F(CPasses, ABadReadWritesNothing) {
  const Image image({4, 2});
  const TouchstonePixels pixels = pixels_of(image);
  const TouchstoneRect part{0, 0, 4, 1};
  const TouchstoneRect beyond{1, 0, 4, 2};
  std::vector<float> depths(8, 7);
  Owned<TouchstoneTexture> picture;
  ASSERT_OK(touchstone_texture_create(&pixels, 0, &picture.handle));
  EXPECT_TRUE(refused(read(picture, {.color = &pixels}), "expected a target, found a picture"));
  EXPECT_TRUE(refused(read(color_, {}), "read.color: expected a pointer"));
  EXPECT_TRUE(refused(read(color_, {.rect = &part, .color = &pixels}), "expected 4x1 pixels"));
  EXPECT_TRUE(refused(read(color_, {.rect = &beyond, .color = &pixels}), "found 4x2 at (1, 0)"));
  EXPECT_TRUE(refused(read(color_, {.color = &pixels, .depth = depths.data(), .capacity = 8}),
                      "this is a color target"));
  EXPECT_TRUE(refused(read(depth_, {.color = &pixels}), "this is a depth target"));
  EXPECT_TRUE(refused(read(depth_, {.depth = depths.data(), .capacity = 7}),
                      "read.capacity: expected at least 8, found 7"));
  EXPECT_EQ(image, Image({4, 2}));
  EXPECT_THAT(depths, testing::Each(7));
}

}  // namespace touchstone::passes_test
