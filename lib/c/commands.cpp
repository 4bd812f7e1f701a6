#include "c/commands.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <type_traits>
#include <vector>

#include "c/handles.hpp"
#include "c/sized.hpp"
#include "core/state_fields.hpp"

namespace touchstone::c {
namespace {

static_assert(sizeof(TouchstoneVertex) == sizeof(Vertex));

// What `convert` makes of a setting that is given by pointer.
template <typename Setting, typename Convert>
auto if_given(const Setting* setting, Convert convert) {
  return setting != nullptr ? std::optional(convert(*setting)) : std::nullopt;
}

Filter to_filter(std::string_view name, std::uint32_t value) {
  check_at_most(name, value, presets<Filter>.size() - 1);
  return presets<Filter>[value].value;
}

std::optional<Blend> to_blend(std::string_view name, const TouchstoneBlend* blend) {
  return if_given(blend, [&](TouchstoneBlend factors) {
    return Blend{to_enum<BlendFactor>(name, factors.source),
                 to_enum<BlendFactor>(name, factors.destination)};
  });
}

AlphaTest to_alpha_test(const TouchstoneAlphaTest& test) {
  check_at_most("alpha_test.reference", test.reference, 255);
  return {to_enum<Compare>("alpha_test.compare", test.compare),
          static_cast<std::uint8_t>(test.reference)};
}

ColorMask to_color_mask(std::string_view letters) {
  if (letters.find_first_not_of("rgba") != std::string_view::npos) {
    throw Error(fmt::format("color_mask: expected letters of \"rgba\", found \"{}\"", letters));
  }
  const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
  return {has('r'), has('g'), has('b'), has('a')};
}

Stage2 to_stage2(const TouchstoneStage2& stage) {
  return {.texture = find(stage.texture)->texture,
          .filter = to_filter("stage2.filter", stage.filter),
          .address = {to_enum<Address>("stage2.address_u", stage.address_u),
                      to_enum<Address>("stage2.address_v", stage.address_v)},
          .combine = to_enum<Combine>("stage2.combine", stage.combine),
          .tiling = stage.tiling != nullptr ? *stage.tiling : 1,
          .opacity = stage.opacity != nullptr ? *stage.opacity : 1};
}

State to_state(const TouchstoneDraw& draw) {
  return {.texture = draw.texture != nullptr ? find(draw.texture)->texture : nullptr,
          .filter = to_filter("filter", draw.filter),
          .address = {to_enum<Address>("address_u", draw.address_u),
                      to_enum<Address>("address_v", draw.address_v)},
          .depth_test = to_enum<Compare>("depth_test", draw.depth_test),
          .depth_write = draw.depth_write != 0,
          .blend = to_blend("blend", draw.blend).value_or(blend::off),
          .blend_alpha = to_blend("blend_alpha", draw.blend_alpha),
          .alpha_test = if_given(draw.alpha_test, to_alpha_test),
          .color_mask = to_color_mask(text_or(draw.color_mask, "rgb")),
          .cull = to_enum<Cull>("cull", draw.cull),
          .scissor = if_given(draw.scissor, to_rect),
          .specular = draw.specular != 0,
          .fog = if_given(draw.fog, from_argb)};
}

struct Range {
  std::size_t first;
  std::size_t count;
};

// The caller's array need not be aligned.
template <typename Element>
std::vector<Element> copy_of(std::string_view name, const void* array, Range range) {
  static_assert(std::is_trivially_copyable_v<Element>);
  if (range.count == 0) return {};
  const auto* bytes = static_cast<const std::byte*>(required(name, array));
  std::vector<Element> copy(range.count);
  std::memcpy(copy.data(), bytes + range.first * sizeof(Element), range.count * sizeof(Element));
  return copy;
}

std::vector<std::uint32_t> indices_of(const TouchstoneDraw& draw) {
  const Range all{0, draw.index_count};
  if (draw.index_bits == 16) {
    const auto narrow = copy_of<std::uint16_t>("indices", draw.indices, all);
    return {narrow.begin(), narrow.end()};
  }
  if (draw.index_bits != 0 && draw.index_bits != 32) {
    throw Error(fmt::format("index_bits: expected 16 or 32, found {}", draw.index_bits));
  }
  return copy_of<std::uint32_t>("indices", draw.indices, all);
}

// Makes the indices count from the first vertex in use. Bad ones are left for the builder to name.
Range rebase(std::vector<std::uint32_t>& indices, std::size_t vertex_count) {
  if (indices.empty()) return {0, 0};
  const auto [lowest, highest] = std::ranges::minmax(indices);
  if (highest >= vertex_count) return {0, vertex_count};
  for (std::uint32_t& index : indices) index -= lowest;
  return {lowest, std::size_t{highest} - lowest + 1};
}

}  // namespace

Draw to_draw(const TouchstoneDraw& draw) {
  constexpr std::uint64_t most = 3 * Limits{}.triangles;
  check_at_most("vertex_count", draw.vertex_count, most);
  check_at_most("index_count", draw.index_count, most);
  Draw result{.name = text_or(draw.name, ""),
              .primitive = to_enum<Primitive>("primitive", draw.primitive),
              .state = to_state(draw)};
  Range used{0, draw.vertex_count};
  if (draw.indices != nullptr || draw.index_count != 0) {
    std::vector<std::uint32_t> indices = indices_of(draw);
    used = rebase(indices, draw.vertex_count);
    result.indices = std::move(indices);
  }
  result.vertices = copy_of<Vertex>("vertices", draw.vertices, used);
  if (draw.stage2 != nullptr) {
    const TouchstoneStage2 stage = read_struct("stage2", draw.stage2);
    result.state.stage2 = to_stage2(stage);
    if (stage.uv != nullptr) result.uv2 = copy_of<Uv>("stage2.uv", stage.uv, used);
  }
  return result;
}

Clear to_clear(const TouchstoneClear& clear) {
  return {.color = if_given(clear.color, from_argb),
          .depth = if_given(clear.depth, [](float depth) { return depth; }),
          .rect = if_given(clear.rect, to_rect)};
}

}  // namespace touchstone::c
