#include "looks/shadows/atlas.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "looks/checks.hpp"
#include "looks/shadows/boxes.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::looks {
namespace {

struct AtlasLayout {
  Size size{};
  std::array<Rect, shadow_map_count> places{};
};

// In rows, the tallest first.
AtlasLayout in_rows(const ShadowBoxes& boxes, int row_width) {
  const auto texels = [&](std::size_t map) {
    return boxes.at(map) ? boxes.at(map)->texels : Rect{};
  };
  std::array<std::size_t, shadow_map_count> order{};
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t map) { return -texels(map).height; });
  AtlasLayout layout;
  PixelPosition next{};
  for (const std::size_t map : order) {
    const Rect part = texels(map);
    if (next.x + part.width > row_width) next = {0, layout.size.height};
    layout.places.at(map) = {next.x, next.y, part.width, part.height};
    next.x += part.width;
    layout.size = {std::max(layout.size.width, next.x),
                   std::max(layout.size.height, next.y + part.height)};
  }
  // A moving camera then seldom needs another size.
  const auto rounded_up = [](int side) { return (side + 127) / 128 * 128; };
  layout.size = {rounded_up(layout.size.width), rounded_up(layout.size.height)};
  return layout;
}

// The smallest, of those whose sides every GPU takes if there are any.
AtlasLayout lay_out(const ShadowBoxes& boxes) {
  constexpr int usual_limit = 8192;
  const auto cost = [](const AtlasLayout& layout) {
    return std::pair(layout.size.height > usual_limit, layout.size.area());
  };
  AtlasLayout best = in_rows(boxes, usual_limit);
  for (int width = 512; width < usual_limit; width += 512) {
    best = std::ranges::min(best, in_rows(boxes, width), {}, cost);
  }
  return best;
}

// The rows that give u and v in a rectangle of the map's texels, and depth along the light.
std::array<Row, 3> rows_into(const ShadowBox& box, const Rect& rect) {
  const auto moved = [](const Row& row, double first, double count) {
    return Row{row[0] / count, row[1] / count, row[2] / count, (row[3] - first) / count};
  };
  return {moved(box.from_camera[0], rect.x, rect.width),
          moved(box.from_camera[1], rect.y, rect.height), box.from_camera[2]};
}

// `rows` after `to_camera`.
Affine product(const std::array<Row, 3>& rows, const Affine& to_camera) {
  Affine result{};
  for (std::size_t row = 0; row < 3; ++row) {
    for (std::size_t column = 0; column < 4; ++column) {
      double sum = column == 3 ? rows[row][3] : 0;
      for (std::size_t k = 0; k < 3; ++k) sum += rows[row][k] * to_camera[k][column];
      result[row][column] = static_cast<float>(sum);
    }
  }
  return result;
}

ProgramDraw draw_of(const LookContext& context, const ShadowCaster& caster, const Affine& to_map) {
  const CasterBlock block{to_map, caster.strength};
  const auto bound = [&](const ShaderRef& stage) {
    return context.binder.bind(stage->program(), {bytes_of_block(block)});
  };
  ProgramDraw draw{.name = caster.name.empty() ? "shadow" : "shadow of " + caster.name,
                   .state = {.depth_test = Compare::greater,
                             .depth_write = true,
                             .depth_bias = {.constant = -1, .slope = -1.5F}},
                   .attributes = {{0, bytes_from(caster.positions), sizeof(Float3), 3}}};
  const StagePair& stages = context.shaders.shadow;
  if (caster.strength < 1 || stages.is_users) draw.fragment = bound(stages.fragment);
  if (draw.fragment || !caster.cutout) {
    draw.vertex = bound(stages.vertex);
    return draw;
  }
  const Cutout& cutout = *caster.cutout;
  draw.vertex = bound(context.shaders.cutout);
  draw.attributes.push_back({1, bytes_from(cutout.uv), sizeof(Uv), 2});
  draw.attributes.push_back({2, bytes_from(Buffer<float>{cutout.alpha}), 0, 1});
  draw.state.texture = cutout.texture;
  draw.state.address = cutout.address;
  draw.state.alpha_test = cutout.test;
  return draw;
}

struct CasterDraw {
  ProgramDraw draw;
  ClipSpace space;
};

// The atlas holds 1 - depth, so that a fresh target has no shadow and needs no clear.
void list_casters(const LookContext& context, const ShadowBox& box, const Rect& place,
                  std::vector<CasterDraw>& draws) {
  const std::array<Row, 3> rows = rows_into(box, box.texels);
  const ClipSpace space{
      .convention = Convention::vulkan,
      .viewport = Viewport{static_cast<float>(place.x), static_cast<float>(place.y),
                           static_cast<float>(place.width), static_cast<float>(place.height)},
      .depth_range = {1, 0},
      .clamp_depth = true};
  for (const ShadowCaster* caster : box.casters) {
    ProgramDraw draw = draw_of(context, *caster, product(rows, caster->to_camera));
    // A large caster is shared among threads, but not so many that its vertices are often repeated.
    const std::size_t triangles = caster->indices.size() / 3;
    const std::size_t step = std::max<std::size_t>(2048, (triangles + 7) / 8);
    for (std::size_t first = 0; first < triangles; first += step) {
      draw.indices = caster->indices.slice(3 * first, 3 * std::min(step, triangles - first));
      draws.push_back({draw, space});
    }
  }
}

// Their vertex stages are most of a look's own work, so each runs in a builder of its own.
void draw_casters(const LookContext& context, const TextureRef& atlas,
                  std::span<const CasterDraw> draws) {
  const RenderPass pass{.name = "shadows", .depth = atlas};
  std::vector<Command> placed(draws.size());
  context.threads.for_each(draws.size(), [&](std::size_t i, int /*worker*/) {
    FrameBuilder alone = plain_builder(context.frame.main_pass());
    placed[i] =
        alone.begin_pass(pass).draw(draws[i].draw, draws[i].space).finish().commands().back();
  });
  context.frame.begin_pass(pass);
  for (const Command& draw : placed) context.frame.add(draw);
}

void describe_map(const ShadowBox& box, const Rect& place, Size atlas, ShadowBlock::Map& map) {
  const Rect whole{box.texels.x - place.x, box.texels.y - place.y, atlas.width, atlas.height};
  std::array<Row, 3> rows = rows_into(box, whole);
  for (double& term : rows[2]) term = -term;
  rows[2][3] += 1;
  map.from_camera = product(rows, ShadowCaster{}.to_camera);
  const auto u = [&](double x) { return static_cast<float>((x - whole.x) / whole.width); };
  const auto v = [&](double y) { return static_cast<float>((y - whole.y) / whole.height); };
  const auto [x, y] = box.lookups;
  map.drawn = {u(x.low), v(y.low), u(x.high), v(y.high)};
  map.texel = static_cast<float>(box.texel);
}

}  // namespace

std::optional<MapChoice> ShadowAtlas::maps_for(Stretch view_depths, bool cockpit) const {
  const auto is_drawn = [](const ShadowBlock::Map& map) { return map.texel > 0; };
  if (cockpit) {
    return is_drawn(block.maps[cockpit_map]) ? std::optional(MapChoice{cockpit_map}) : std::nullopt;
  }
  const auto cascades = std::span(block.maps).first(cascade_count);
  const auto ending_past = [&](double depth) {
    return std::ranges::find_if(cascades, [&](const auto& map) { return depth <= map.end; });
  };
  const auto first = ending_past(view_depths.low);
  const auto end = std::min(ending_past(view_depths.high), cascades.end() - 1) + 1;
  if (first >= end || std::none_of(first, end, is_drawn)) return std::nullopt;
  return MapChoice{static_cast<std::size_t>(first - cascades.begin()), end - first > 1};
}

ShadowAtlas draw_shadow_atlas(const LookContext& context, const Frame& frame,
                              const LookSettings& settings) {
  const ShadowBoxes boxes = fit_shadow_boxes(frame, settings, context.threads);
  if (std::ranges::none_of(boxes, &std::optional<ShadowBox>::has_value)) return {};

  const ShadowDetail detail = shadow_detail(settings.shadows);
  const auto [size, places] = lay_out(boxes);
  const Float2 spacing{static_cast<float>(detail.spacing / size.width),
                       static_cast<float>(detail.spacing / size.height)};
  ShadowAtlas atlas{.texture = {context.targets.take(size, TexelFormat::depth32f),
                                {.filter = {.mip = MipFilter::none},
                                 .address = {Address::clamp},
                                 .compare = Compare::greater_equal}},
                    .block = {.taps = u32(detail.taps),
                              .least_spacing = std::min(spacing[0], spacing[1]),
                              .spacing = spacing}};
  std::vector<CasterDraw> draws;
  for (std::size_t map = 0; map < boxes.size(); ++map) {
    ShadowBlock::Map& described = atlas.block.maps.at(map);
    if (map < cascade_count) {
      described.end = static_cast<float>(cascade_end(detail, enhancements_of(frame).view, map));
    }
    if (const std::optional<ShadowBox>& box = boxes.at(map)) {
      list_casters(context, *box, places.at(map), draws);
      describe_map(*box, places.at(map), size, described);
    }
  }
  draw_casters(context, atlas.texture.texture, draws);
  return atlas;
}

}  // namespace touchstone::looks
