// The one table of a draw's state. It drives the checks, frame files and their schema, random
// states and fuzzing, and tells fast paths what a draw uses.
//
// A field's value is a bool, a byte, a float, a named enum, an Rgba8, a Rect, an Addressing, a
// ColorMask, a TextureRef, a group that has its own table, or an optional one of those.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "touchstone/program.hpp"
#include "touchstone/state.hpp"

namespace touchstone {

struct FloatRange {
  float least = std::numeric_limits<float>::lowest();
  float most = std::numeric_limits<float>::max();
};

struct FieldRules {
  bool required = false;  ///< A file must give it; a texture must not be null.
  FloatRange valid{};
  FloatRange likely = valid;  ///< What programs use, and random states take.
};

template <typename Group, typename Value>
struct StateField {
  std::string_view key;
  Value Group::*member;
  FieldRules rules;
};

template <typename Group, typename Value>
constexpr StateField<Group, Value> field(std::string_view key, Value Group::*member,
                                         FieldRules rules = {}) {
  return {key, member, rules};
}

/// The fields of a group, as a tuple.
template <typename Group>
inline constexpr std::nullptr_t state_fields = nullptr;

template <>
inline constexpr auto state_fields<Filter> = std::tuple{
    field("minify", &Filter::minify),
    field("magnify", &Filter::magnify),
    field("mip", &Filter::mip),
    field("level_bias", &Filter::level_bias, {.valid = {-16, 16}, .likely = {-3, 3}}),
    field("min_level", &Filter::min_level, {.valid = {-1000, 1000}, .likely = {-1, 2}}),
    field("max_level", &Filter::max_level, {.valid = {-1000, 1000}, .likely = {2, 5}}),
};

template <>
inline constexpr auto state_fields<Blend> = std::tuple{
    field("source", &Blend::source, {.required = true}),
    field("destination", &Blend::destination, {.required = true}),
    field("equation", &Blend::equation),
    field("source_reads_second", &Blend::source_reads_second),
    field("destination_reads_second", &Blend::destination_reads_second),
};

template <>
inline constexpr auto state_fields<BlendConstant> = std::tuple{
    field("r", &BlendConstant::r, {.likely = {0, 1}}),
    field("g", &BlendConstant::g, {.likely = {0, 1}}),
    field("b", &BlendConstant::b, {.likely = {0, 1}}),
    field("a", &BlendConstant::a, {.likely = {0, 1}}),
};

template <>
inline constexpr auto state_fields<AlphaTest> = std::tuple{
    field("compare", &AlphaTest::compare, {.required = true}),
    field("reference", &AlphaTest::reference, {.required = true}),
};

template <>
inline constexpr auto state_fields<Stencil> = std::tuple{
    field("compare", &Stencil::compare),
    field("reference", &Stencil::reference),
    field("fail", &Stencil::fail),
    field("depth_fail", &Stencil::depth_fail),
    field("pass", &Stencil::pass),
    field("read_mask", &Stencil::read_mask),
    field("write_mask", &Stencil::write_mask),
};

template <>
inline constexpr auto state_fields<DepthBias> = std::tuple{
    field("constant", &DepthBias::constant, {.likely = {-1e5F, 1e5F}}),
    field("slope", &DepthBias::slope, {.likely = {-4, 4}}),
    field("clamp", &DepthBias::clamp, {.likely = {-0.05F, 0.05F}}),
};

template <>
inline constexpr auto state_fields<TargetBits> = std::tuple{
    field("r", &TargetBits::r), field("g", &TargetBits::g),         field("b", &TargetBits::b),
    field("a", &TargetBits::a), field("blend", &TargetBits::blend),
};

template <>
inline constexpr auto state_fields<Stage2> = std::tuple{
    field("texture", &Stage2::texture, {.required = true}),
    field("filter", &Stage2::filter),
    field("address", &Stage2::address),
    field("border", &Stage2::border),
    field("combine", &Stage2::combine),
    field("tiling", &Stage2::tiling, {.likely = {0.25F, 8}}),
    field("opacity", &Stage2::opacity, {.valid = {0, 1}}),
};

template <>
inline constexpr auto state_fields<State> = std::tuple{
    field("texture", &State::texture),
    field("filter", &State::filter),
    field("address", &State::address),
    field("border", &State::border),
    field("stage2", &State::stage2),
    field("specular", &State::specular),
    field("fog", &State::fog),
    field("shading", &State::shading),
    field("cull", &State::cull),
    field("front_face", &State::front_face),
    field("polygon_mode", &State::polygon_mode),
    field("point_size", &State::point_size, {.valid = {0.125F, 1024}, .likely = {0.5F, 9}}),
    field("line_width", &State::line_width, {.valid = {0.125F, 1024}, .likely = {0.5F, 7}}),
    field("scissor", &State::scissor),
    field("alpha_test", &State::alpha_test),
    field("stencil", &State::stencil),
    field("stencil_back", &State::stencil_back),
    field("depth_test", &State::depth_test),
    field("depth_write", &State::depth_write),
    field("depth_bias", &State::depth_bias),
    field("blend", &State::blend),
    field("blend_alpha", &State::blend_alpha),
    field("blend_constant", &State::blend_constant),
    field("logic_op", &State::logic_op),
    field("color_mask", &State::color_mask),
    field("sample_mask", &State::sample_mask),
    field("alpha_to_coverage", &State::alpha_to_coverage),
    field("centered_samples", &State::centered_samples),
    field("counted", &State::counted),
    field("targets", &State::targets),
};

/// A value of a group that files may give by name.
template <typename Group>
struct Preset {
  std::string_view name;
  Group value;
};

template <typename Group>
inline constexpr std::array<Preset<Group>, 0> presets{};

template <>
inline constexpr std::array<Preset<Filter>, 3> presets<Filter>{
    {{"bilinear", Filter::bilinear}, {"point", Filter::point}, {"trilinear", Filter::trilinear}}};

template <>
inline constexpr std::array<Preset<Blend>, 5> presets<Blend>{
    {{"off", blend::off},
     {"add", blend::add},
     {"premultiplied", blend::premultiplied},
     {"alpha", blend::alpha},
     {"add_alpha", blend::add_alpha}}};

// How the table is read.

template <typename T>
concept StateGroup = !std::is_null_pointer_v<decltype(state_fields<T>)>;

template <typename T>
inline constexpr bool is_optional = false;
template <typename T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <StateGroup Group>
inline constexpr std::size_t field_count = std::tuple_size_v<decltype(state_fields<Group>)>;

namespace member_count {

struct Anything {
  template <typename T>
  operator T() const;  // NOLINT(google-explicit-constructor)
};

template <typename Group, std::size_t... indices>
constexpr bool takes(std::index_sequence<indices...> /*count*/) {
  return requires { Group{(void(indices), Anything{})...}; };
}

}  // namespace member_count

/// Calls `action` with each StateField of a group, in order.
template <StateGroup Group, typename Action>
constexpr void for_each_field(Action&& action) {
  static_assert(!member_count::takes<Group>(std::make_index_sequence<field_count<Group> + 1>()),
                "a member of this struct is missing from its table");
  std::apply([&](const auto&... fields) { (action(fields), ...); }, state_fields<Group>);
}

template <StateGroup Group>
inline constexpr auto state_keys = std::apply(
    [](const auto&... fields) { return std::array{fields.key...}; }, state_fields<Group>);

/// Some of the fields of State.
class StateSet {
 public:
  constexpr StateSet() = default;
  template <typename... Values>
  consteval explicit StateSet(Values State::*... members) {
    (add(members), ...);
  }

  /// Those that are not at their defaults.
  static StateSet used_by(const State& state);

  [[nodiscard]] constexpr bool contains(StateSet other) const {
    return (other.bits_ & ~bits_) == 0;
  }
  friend constexpr StateSet operator|(StateSet a, StateSet b) {
    a.bits_ |= b.bits_;
    return a;
  }

 private:
  static_assert(field_count<State> <= 64);

  template <typename Value>
  constexpr void add(Value State::*member) {
    std::uint64_t bit = 1;
    for_each_field<State>([&](const auto& each) {
      if constexpr (std::is_same_v<decltype(each.member), Value State::*>) {
        if (each.member == member) bits_ |= bit;
      }
      bit <<= 1;
    });
  }

  std::uint64_t bits_ = 0;
};

/// Throws Error, naming the field, for a value that is not valid.
void check_state(const State& state);
void check_sampling(const Sampling& sampling);

}  // namespace touchstone
