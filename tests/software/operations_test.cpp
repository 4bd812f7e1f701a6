// Stencil, blend equations and logic operations, against worked values.
#include <array>
#include <utility>

#include "software/drawing.hpp"
#include "touchstone/history.hpp"

namespace touchstone::operations_test {

// Small triangles are packed, and large ones drawn in runs.
constexpr std::array sizes{Size{2, 2}, Size{60, 40}};

int stencil_after(Size size, const std::vector<Command>& commands) {
  const Frame frame = frame_of(size, commands);
  const auto device = make_software_device({.threads = 1});
  device->go_on(frame);
  const StencilImage stencil = device->read(frame.main_pass().depth).stencil;
  EXPECT_EQ(stencil, StencilImage(size, stencil.at(0, 0)));
  EXPECT_EQ(pixel_history(frame, 1, 1).steps.back().stencil_after, stencil.at(0, 0));
  return stencil.at(0, 0);
}

TEST(Stencil, EachOperationChangesTheValueAsNamed) {
  using enum StencilOp;
  struct Case {
    StencilOp operation;
    std::uint8_t before;
    int after;
  };
  for (const Case each : {Case{keep, 7, 7},
                          {zero, 7, 0},
                          {replace, 7, 90},
                          {increment, 7, 8},
                          {increment, 255, 255},
                          {decrement, 7, 6},
                          {decrement, 0, 0},
                          {invert, 7, 248},
                          {increment_wrap, 255, 0},
                          {decrement_wrap, 0, 255}}) {
    for (const Size size : sizes) {
      const State state{.stencil = Stencil{.reference = 90, .pass = each.operation}};
      EXPECT_EQ(stencil_after(size, {Clear{.stencil = each.before}, sheet(size, 0, state)}),
                each.after);
    }
  }
}

TEST(Stencil, TheTestsThatFailChooseTheOperation) {
  for (const Size size : sizes) {
    const auto after = [&](Compare stencil, Compare depth, Compare alpha = Compare::always) {
      const State state{.depth_test = depth,
                        .alpha_test = AlphaTest{alpha},
                        .stencil = Stencil{stencil, 9, StencilOp::zero, StencilOp::increment,
                                           StencilOp::replace}};
      return stencil_after(size, {Clear{.stencil = 4}, sheet(size, 0, state)});
    };
    EXPECT_EQ(after(Compare::less, Compare::always), 0);  // 9 is not less than 4.
    EXPECT_EQ(after(Compare::greater, Compare::never), 5);
    EXPECT_EQ(after(Compare::greater, Compare::always), 9);
    EXPECT_EQ(after(Compare::less, Compare::always, Compare::never), 4);
  }
}

TEST(Stencil, MasksLimitTheBitsThatAreComparedAndWritten) {
  const Stencil stencil{.compare = Compare::equal,
                        .reference = 0xA5,
                        .pass = StencilOp::invert,
                        .read_mask = 0x0F,
                        .write_mask = 0x3C};
  const Size size = sizes[1];
  EXPECT_EQ(stencil_after(size, {Clear{.stencil = 0x15}, sheet(size, 0, {.stencil = stencil})}),
            0x29);
}

TEST(Stencil, BackFacesTakeTheirOwnSide) {
  for (const Size size : sizes) {
    State state{.stencil = Stencil{.reference = 1, .pass = StencilOp::replace},
                .stencil_back = Stencil{.reference = 2, .pass = StencilOp::replace}};
    EXPECT_EQ(stencil_after(size, {sheet(size, 0, state)}), 2);  // A sheet is clockwise.
    state.front_face = Winding::clockwise;
    EXPECT_EQ(stencil_after(size, {sheet(size, 0, state)}), 1);
  }
}

TEST(Stencil, AFrameThatItRejectsWholeSaysSo) {
  const State state{.stencil = Stencil{.compare = Compare::equal, .reference = 1}};
  const Frame frame = frame_of({8, 8}, {sheet({8, 8}, 0xFFFFFFFF, state)});
  EXPECT_NE(rendered(frame).warnings.at(0).find("stencil test"), std::string::npos);
  EXPECT_EQ(pixel_history(frame, 3, 3).steps.at(0).outcome, Outcome::failed_stencil_test);
}

// (200, 100, 50, 153) over (40, 120, 250, 204).
Rgba8 joined(State state) {
  state.color_mask = all_channels;
  const auto pixel = [&](Size size) {
    return drawn(size, {Clear{.color = Rgba8{40, 120, 250, 204}}, sheet(size, 0x99C86432, state)})
        .at(1, 1);
  };
  EXPECT_EQ(pixel(sizes[0]), pixel(sizes[1]));
  return pixel(sizes[0]);
}

TEST(Blending, EquationsGiveTheirWorkedValues) {
  using enum BlendFactor;
  using enum BlendEquation;
  EXPECT_EQ(joined({.blend = {one, one, subtract}}), (Rgba8{160, 0, 0, 0}));
  EXPECT_EQ(joined({.blend = {source_alpha, one, reverse_subtract}}), (Rgba8{0, 60, 220, 112}));
  EXPECT_EQ(joined({.blend = {zero, zero, min}}), (Rgba8{40, 100, 50, 153}));
  EXPECT_EQ(joined({.blend = {zero, zero, max}, .blend_alpha = Blend{one, one, min}}),
            (Rgba8{200, 120, 250, 153}));
}

TEST(Blending, TheConstantAndSaturatedAlphaAreFactors) {
  using enum BlendFactor;
  const BlendConstant constant{1.5F, -1, 0.2F, 0.4F};
  EXPECT_EQ(joined({.blend = {constant_color, inverse_constant_color}, .blend_constant = constant}),
            (Rgba8{200, 120, 210, 184}));
  EXPECT_EQ(joined({.blend = {inverse_constant_alpha, constant_alpha}, .blend_constant = constant}),
            (Rgba8{136, 108, 130, 173}));
  EXPECT_EQ(joined({.blend = {source_alpha_saturate, zero}}), (Rgba8{40, 20, 10, 153}));
}

TEST(LogicOperations, JoinTheBitsAndIgnoreTheBlend) {
  const unsigned s = 100;
  const unsigned d = 120;
  const std::array<unsigned, 16> expected{0,     s & d,  s & ~d,   s,        ~s & d, d,
                                          s ^ d, s | d,  ~(s | d), ~(s ^ d), ~d,     s | ~d,
                                          ~s,    ~s | d, ~(s & d), 255};
  for (std::size_t i = 0; i < expected.size(); ++i) {
    EXPECT_EQ(joined({.blend = blend::add, .logic_op = static_cast<LogicOp>(i)}).g,
              expected[i] & 255)
        << i;
  }
}

}  // namespace touchstone::operations_test
