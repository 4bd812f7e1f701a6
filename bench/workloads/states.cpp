// The `layers` frame under other states.
#include "workloads/patterns.hpp"
#include "workloads/workloads.hpp"

namespace touchstone::bench {
namespace {

struct Setting {
  std::string name;
  std::function<void(State&, Stage&)> apply;
};

// Settings of one state, which exclude each other.
using Axis = std::vector<Setting>;

template <typename Member, typename Value>
Setting set(const char* name, Member State::*member, Value value) {
  return {name, [=](State& state, Stage&) { state.*member = value; }};
}

Setting second_stage(const char* name, Combine combine, Filter filter = Filter::bilinear) {
  return {name, [=](State& state, Stage& stage) {
            state.stage2 = Stage2{.texture = make_texture(stage.random, Pattern::leaf, {256, 256}),
                                  .filter = filter,
                                  .address = state.address,
                                  .combine = combine,
                                  .tiling = 1.7F,
                                  .opacity = 0.8F};
          }};
}

std::vector<Axis> axes() {
  using enum BlendFactor;
  const auto odd_texture = [](State& state, Stage& stage) {
    state.texture = make_texture(stage.random, Pattern::panel, {500, 333});
  };
  const auto inset = [](State& state, Stage& stage) {
    state.scissor = Rect{3, 5, stage.frame.size().width - 9, stage.frame.size().height - 11};
  };
  return {
      {set("untextured", &State::texture, nullptr), {"odd-size", odd_texture}},
      {set("point", &State::filter, Filter::point),
       set("two-filters", &State::filter,
           Filter{.minify = TexelFilter::nearest, .mip = MipFilter::linear}),
       set("level_bias", &State::filter, Filter{.level_bias = 1}),
       set("trilinear", &State::filter, Filter::trilinear)},
      {set("clamp", &State::address, Addressing{Address::clamp}),
       set("mirror", &State::address, Addressing{Address::mirror}),
       set("border", &State::address, Addressing{Address::border}),
       set("wrap-mirror", &State::address, Addressing{Address::wrap, Address::mirror})},
      {set("always", &State::depth_test, Compare::always),
       set("not_equal", &State::depth_test, Compare::not_equal)},
      {set("depth_write", &State::depth_write, true)},
      {set("opaque", &State::blend, blend::off), set("add", &State::blend, blend::add),
       set("premultiplied", &State::blend, blend::premultiplied),
       set("screen", &State::blend, Blend{inverse_destination_color, one}),
       set("subtract", &State::blend, Blend{source_alpha, one, BlendEquation::reverse_subtract}),
       set("logic_op", &State::logic_op, LogicOp::invert),
       set("mixed-factors", &State::blend, Blend{destination_alpha, inverse_source_color})},
      {set("blend_alpha", &State::blend_alpha, blend::premultiplied)},
      {set("alpha_test", &State::alpha_test, AlphaTest{Compare::greater, 80})},
      {set("rgba", &State::color_mask, ColorMask{.a = true}),
       set("mask-rb", &State::color_mask, ColorMask{.g = false})},
      {set("stencil", &State::stencil, Stencil{Compare::greater, 6, {}, {}, StencilOp::increment})},
      {{"scissor", inset}},
      {set("specular", &State::specular, true)},
      {set("fog", &State::fog, Rgba8{150, 170, 200, 255})},
      {second_stage("stage2-modulate", Combine::modulate),
       second_stage("stage2-modulate2x", Combine::modulate2x),
       second_stage("stage2-add", Combine::add),
       second_stage("stage2-texture_alpha", Combine::texture_alpha),
       second_stage("stage2-detail", Combine::detail),
       second_stage("stage2-trilinear", Combine::modulate, Filter::trilinear)},
  };
}

Workload layers_with(const std::vector<Setting>& settings) {
  std::string name = "layers";
  for (const Setting& setting : settings) name += "+" + setting.name;
  return {name, [settings](Stage& stage) {
            for (Draw& draw : layer_draws(stage, {512, 512})) {
              for (const Setting& setting : settings) setting.apply(draw.state, stage);
              stage.frame.draw(draw);
            }
          }};
}

}  // namespace

std::vector<Workload> state_workloads(Random random, int mixtures) {
  const std::vector<Axis> all = axes();
  std::vector<Workload> workloads;
  std::vector<Setting> costliest;
  for (const Axis& axis : all) {
    for (const Setting& setting : axis) workloads.push_back(layers_with({setting}));
    costliest.push_back(axis.back());
  }
  workloads.push_back(layers_with(costliest));
  for (int i = 0; i < mixtures; ++i) {
    std::vector<Setting> mixture;
    for (const Axis& axis : all) {
      if (random.below(2) == 0) mixture.push_back(axis[random.below(axis.size())]);
    }
    workloads.push_back(layers_with(mixture));
  }
  return workloads;
}

}  // namespace touchstone::bench
