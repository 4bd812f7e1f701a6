#include "gl/pixels/painting.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>

#include "gl/context/numbers.hpp"
#include "gl/draw/draw.hpp"
#include "gl/draw/stream.hpp"
#include "gl/shaders/own_program.hpp"

namespace touchstone::gl {
namespace {

// Its inputs are the color, specular and uv of a Vertex.
constexpr std::string_view paint_shader = R"(
in vec4 color;
in vec4 specular;
in vec2 uv;
uniform vec4 bias;
uniform float scale;
uniform sampler2D source;
out vec4 painted;
void main() { painted = textureLod(source, uv, 0.0) * scale + bias; }
)";

BoundProgram paint_program(const Paint& colors, const Filter& filter) {
  static const auto* const program =
      new ProgramRef(own_program(ShaderStage::fragment, paint_shader));
  const Vec4& bias = colors.bias;
  const auto words = std::bit_cast<std::array<std::uint32_t, 8>>(
      std::array<float, 8>{bias[0], bias[1], bias[2], bias[3], colors.scale});
  const SampledTexture source{
      colors.source ? colors.source : Texture::create(Image({1, 1}), Mips::none),
      {.filter = filter, .address = {Address::clamp}, .swizzle = colors.channels}};
  return {*program, std::vector(words.begin(), words.end()), {source}};
}

// The source's coordinate at the destination's coordinate `at`.
double mapped(const std::array<double, 2>& from, const std::array<double, 2>& to, double at) {
  return from[0] + (at - to[0]) * (from[1] - from[0]) / (to[1] - to[0]);
}

// Neighboring pixels along one axis of the destination, which come from neighbors in the source.
struct PixelRun {
  int from;
  int to;
  int length;
};

std::vector<PixelRun> pixel_runs(const std::array<double, 2>& from, const std::array<double, 2>& to,
                                 int first, int end, int source_side) {
  std::vector<PixelRun> runs;
  const auto [low, high] = std::minmax(to[0], to[1]);
  for (int at = nearest_int(std::max<double>(first, low)); at < end && at < high; ++at) {
    const double source = std::floor(mapped(from, to, at + 0.5));
    if (source < 0 || source >= source_side) continue;
    if (!runs.empty() && runs.back().from + runs.back().length == source) {
      ++runs.back().length;
    } else {
      runs.push_back({static_cast<int>(source), at, 1});
    }
  }
  return runs;
}

// The pixels that a stretch sets.
struct StretchRuns {
  StretchRuns(const Stretch& s, Size source)
      : columns(pixel_runs(s.from.x, s.to.x, s.clip.left, s.clip.right, source.width)),
        rows(pixel_runs(s.from.y, s.to.y, s.clip.top, s.clip.bottom, source.height)) {}

  [[nodiscard]] Box box() const {
    if (columns.empty() || rows.empty()) return {};
    return {columns.front().to, rows.front().to, columns.back().to + columns.back().length,
            rows.back().to + rows.back().length};
  }

  std::vector<PixelRun> columns;
  std::vector<PixelRun> rows;
};

void copy_runs(const TextureRef& source, const TextureRef& target,
               std::span<const PixelRun> columns, std::span<const PixelRun> rows,
               DepthStencilParts parts) {
  for (const PixelRun& row : rows) {
    for (const PixelRun& column : columns) {
      copy_into(target, {source,
                         Rect{column.from, row.from, column.length, row.length},
                         {column.to, row.to},
                         parts.depth,
                         parts.stencil});
    }
  }
}

bool is_scaled(const Stretch& stretch) {
  const auto length = [](const std::array<double, 2>& edges) {
    return std::abs(edges[1] - edges[0]);
  };
  return length(stretch.from.x) != length(stretch.to.x) ||
         length(stretch.from.y) != length(stretch.to.y);
}

std::vector<Vertex> corners(const Paint& colors, const Stretch& stretch, std::uint32_t color) {
  std::vector<Vertex> vertices;
  for (const int y : {stretch.clip.top, stretch.clip.bottom}) {
    for (const int x : {stretch.clip.left, stretch.clip.right}) {
      Vertex& vertex = vertices.emplace_back(Vertex{.x = static_cast<float>(x) - 0.5F,
                                                    .y = static_cast<float>(y) - 0.5F,
                                                    .z = colors.depth,
                                                    .color = color});
      if (!colors.source) continue;
      const Size size = colors.source->size();
      vertex.u = static_cast<float>(mapped(stretch.from.x, stretch.to.x, x) / size.width);
      vertex.v = static_cast<float>(mapped(stretch.from.y, stretch.to.y, y) / size.height);
    }
  }
  return vertices;
}

// `slack` is in texels of `source`.
void loosen_coordinates(Draw& draw, const Texture& source, float slack) {
  const Uv error{slack / static_cast<float>(source.size().width),
                 slack / static_cast<float>(source.size().height)};
  if (!draw.program) {
    const VertexMark mark{.uv_error = std::max(error.u, error.v)};
    draw.marks = std::vector(draw.vertices.size(), mark);
    return;
  }
  const std::size_t each = varying_count(*draw.program.program());
  std::vector<float> varyings(draw.vertices.size() * each);
  std::vector<float> errors(varyings.size());
  for (std::size_t i = 0; i < draw.vertices.size(); ++i) {
    const std::size_t u = (i + 1) * each - 2;
    std::tie(varyings[u], varyings[u + 1]) = std::pair(draw.vertices[i].u, draw.vertices[i].v);
    std::tie(errors[u], errors[u + 1]) = std::pair(error.u, error.v);
  }
  draw.varyings = std::move(varyings);
  draw.varying_errors = std::move(errors);
}

bool fits_fixed_stages(const RenderPass& pass, const Paint& colors) {
  if (!pass.color) return true;
  if (pass.color->format() != TexelFormat::rgba8) return false;
  return !colors.source ||
         (colors.source->format() == TexelFormat::rgba8 && colors.channels == unswizzled &&
          colors.scale == 1 && colors.bias == Vec4{});
}

}  // namespace

Edges edges_of(const Rect& rect) {
  const double x = rect.x;
  const double y = rect.y;
  return {{x, x + rect.width}, {y, y + rect.height}};
}

Rect rect_of(const Box& box) { return {box.left, box.top, box.width(), box.height()}; }

Rgba8 to_rgba8(const Vec4& color) {
  const auto byte = [&](int i) {
    return static_cast<std::uint8_t>(nearest_int(clamp_unit(color[i]) * 255.0));
  };
  return {byte(0), byte(1), byte(2), byte(3)};
}

void paint(Context& c, const RenderPass& pass, const Paint& colors, const Stretch& stretch,
           State state) {
  if (stretch.clip.empty()) return;
  const Filter filter{stretch.filter, stretch.filter, MipFilter::none};
  Draw draw{.name = draw_name(c), .primitive = Primitive::strip, .state = std::move(state)};
  draw.vertices =
      corners(colors, stretch, to_argb(colors.source ? opaque_white : to_rgba8(colors.bias)));
  if (fits_fixed_stages(pass, colors)) {
    draw.state.texture = colors.source;
    draw.state.filter = filter;
    draw.state.address = {Address::clamp};
  } else {
    draw.program = paint_program(colors, filter);
  }
  if (stretch.slack > 0) loosen_coordinates(draw, *colors.source, stretch.slack);
  commands_for(pass).draw(std::move(draw));
}

void copy_nearest(TextureRef source, const TextureRef& target, const Stretch& stretch,
                  DepthStencilParts parts) {
  StretchRuns runs(stretch, source->size());
  const Box box = runs.box();
  if (box.empty()) return;
  if (source == target || (runs.columns.size() > 1 && runs.rows.size() > 1)) {
    // The columns first, into a target of their own, and then its rows.
    const auto [top, last] = std::minmax({runs.rows.front().from, runs.rows.back().from});
    const int height = std::max(runs.rows.back().length + runs.rows.back().from, last + 1) - top;
    TextureRef between = target_like(*source, {box.width(), height}, source->samples());
    for (PixelRun& column : runs.columns) column.to -= box.left;
    copy_runs(source, between, runs.columns, std::array{PixelRun{top, 0, height}}, parts);
    source = std::move(between);
    runs.columns = {{0, box.left, box.width()}};
    for (PixelRun& row : runs.rows) row.from -= top;
  }
  copy_runs(source, target, runs.columns, runs.rows, parts);
}

TextureRef snapshot(const TextureRef& source, const Rect& rect) {
  TextureRef copy = target_like(*source, {rect.width, rect.height}, 1);
  add_copy(pass_for(copy), {source, rect});
  return copy;
}

TexelFormat drawn_format(const Layer& layer, Srgb srgb) {
  const TexelFormat format = layer.format().texels();
  return is_8_bit(format) && srgb == Srgb::as_stored ? TexelFormat::rgba8 : format;
}

Paint colors_of(Layer& layer, Srgb srgb, const TextureRef& destination) {
  const BaseFormat& base = layer.format().base;
  const TexelFormat format = drawn_format(layer, srgb);
  const bool is_own = format == layer.format().texels() && layer.samples() == 1;
  TextureRef source = is_own ? layer.texture() : layer.target(layer.size(), format);
  if (source == destination || layer.samples() > 1) source = snapshot(source, layer.whole());
  const bool is_plain = layer.is_as_stored() && base.stored == base.sampled;
  return {.source = std::move(source), .channels = is_plain ? unswizzled : base.sampled};
}

void copy_colors(Context& c, Layer& source, Layer& destination, const Stretch& stretch, Srgb srgb) {
  const BaseFormat& base = destination.format().base;
  const TexelFormat format = drawn_format(destination, srgb);
  const TextureRef target = destination.target(destination.size(), format);
  const bool is_alike = &source.format().base == &base && source.is_as_stored() &&
                        drawn_format(source, srgb) == format;
  if (is_integer(format) || (is_alike && !is_scaled(stretch))) {
    if (!is_alike) destination.note_drawing({.a = true});
    copy_nearest(source.target(source.size(), format), target, stretch);
    return;
  }
  Stretch covered = stretch;
  covered.clip = StretchRuns(stretch, source.size()).box();
  if (!is_scaled(stretch)) covered.filter = TexelFilter::nearest;
  destination.note_drawing(base.drawn);
  paint(c, pass_for(target), colors_of(source, srgb, target), covered, {.color_mask = base.drawn});
}

}  // namespace touchstone::gl
