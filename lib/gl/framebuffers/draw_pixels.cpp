// Pixel rectangles and bitmaps: glDrawPixels, glCopyPixels and glBitmap.
#include <algorithm>
#include <cmath>

#include "gl/context/chapter.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/draw/shading.hpp"
#include "gl/framebuffers/framebuffer.hpp"
#include "gl/framebuffers/raster_position.hpp"
#include "gl/pixels/transfer.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::gl {
namespace {

struct PixelZoom {
  float x = 1;
  float y = 1;
};

const Chapter zoom_chapter{{
    .values = {value<&PixelZoom::x>(GL_ZOOM_X), value<&PixelZoom::y>(GL_ZOOM_Y)},
    .groups = {saved<PixelZoom>(GL_PIXEL_MODE_BIT)},
}};

// Along one axis, the source's pixel for each of the window's from `first` on.
struct ZoomedAxis {
  int first = 0;
  std::vector<int> sources{};
};

// Pixel n covers the centers from origin + n * zoom to origin + (n + 1) * zoom, with the lower
// edge. Only those from `least` to `end` are drawn, and only from `clip_first` to `clip_end`.
ZoomedAxis zoomed(double origin, double zoom, int least, int end, int clip_first, int clip_end) {
  ZoomedAxis axis;
  const auto [low, high] = std::minmax({origin + least * zoom, origin + end * zoom});
  if (!std::isfinite(high - low) || least >= end) return axis;
  axis.first = std::max(nearest_int(std::ceil(low - 0.5)), clip_first);
  for (int at = axis.first; at < clip_end && at + 0.5 < high; ++at) {
    const double steps = (at + 0.5 - origin) / zoom;
    const int source = nearest_int(zoom > 0 ? std::floor(steps) : std::ceil(steps) - 1);
    axis.sources.push_back(std::clamp(source, least, end - 1) - least);
  }
  return axis;
}

// Where the `part` of a pixel rectangle lands.
struct Landing {
  Landing(Context& c, const FramebufferView& view, const Box& part) {
    const Vec4& origin = c.state<RasterPosition>().vertex.position;
    const PixelZoom zoom = c.state<PixelZoom>();
    const Box clip = scissored(c, view);
    columns = zoomed(origin[0], zoom.x, part.left, part.right, clip.left, clip.right);
    rows = zoomed(origin[1], zoom.y, part.top, part.bottom, clip.top, clip.bottom);
    box = {columns.first, rows.first, columns.first + static_cast<int>(columns.sources.size()),
           rows.first + static_cast<int>(rows.sources.size())};
  }

  ZoomedAxis columns;
  ZoomedAxis rows;
  Box box;  ///< In window coordinates.
};

// Rectangles on their way through the fragment stage.
class Fragments {
 public:
  explicit Fragments(Context& c) : context_(c), raster_(c.state<RasterPosition>().vertex) {}

  // One pixel. It joins the last, if that is its left neighbor and looks the same.
  void add(int x, int y, float depth, const Vec4& color) {
    const auto left = static_cast<float>(x);
    const auto bottom = static_cast<float>(y);
    PixelRectangle* last = rectangles_.empty() ? nullptr : &rectangles_.back();
    if (last != nullptr && last->right == left && last->bottom == bottom && last->depth == depth &&
        last->color == color) {
      ++last->right;
      return;
    }
    rectangles_.push_back({left, bottom, left + 1, bottom + 1, depth, color});
  }

  // Call it before each row's pixels are added.
  void begin_row() {
    constexpr std::size_t most_waiting = 1 << 14;
    if (rectangles_.size() >= most_waiting) draw();
    row_start_ = rectangles_.size();
  }

  // The next row up is the same as the last.
  void repeat_row() {
    for (PixelRectangle& each : std::span(rectangles_).subspan(row_start_)) ++each.top;
  }

  void draw() {
    if (!rectangles_.empty()) draw_rectangles(context_, rectangles_, raster_);
    rectangles_.clear();
  }

  [[nodiscard]] float depth() const { return raster_.position[2]; }
  [[nodiscard]] const Vec4& color() const { return raster_.color; }

 private:
  Context& context_;
  const WindowVertex& raster_;
  std::vector<PixelRectangle> rectangles_;
  std::size_t row_start_ = 0;
};

// Each pixel is a fragment, with its own color or depth.
void draw_fragments(Context& c, const PixelSource& pixels, const Box& box) {
  Fragments fragments(c);
  std::vector<Pixel> row(box.width());
  for (int y = box.top; y < box.bottom; ++y) {
    pixels.read(y - box.top, row);
    fragments.begin_row();
    for (int x = box.left; const Pixel& pixel : row) {
      const Vec4 numbers = to_vec4(pixel);
      if (pixels.kind == PixelKind::depth) {
        fragments.add(x++, y, numbers[depth_channel], fragments.color());
      } else {
        fragments.add(x++, y, fragments.depth(), numbers);
      }
    }
  }
  fragments.draw();
}

// The state of a draw whose fragments keep the colors that they are given, if they now do.
std::optional<State> unshaded_state(Context& c, const DrawSurface& surface) {
  const RenderPass& pass = surface.pass;
  if (!pass.color || pass.color->format() != TexelFormat::rgba8 || !pass.more_colors.empty()) {
    return std::nullopt;
  }
  ProgramDraw draw{.state = fragment_state(c, surface)};
  shade(c,
        {.surface = surface, .purpose = ShadingPurpose::pixels, .varying = bit(Attribute::color)},
        draw);
  const State& state = draw.state;
  if (draw.fragment || state.texture || state.stage2 || state.specular || state.fog) {
    return std::nullopt;
  }
  return state;
}

// Draws `from` of an RGBA8 texture over `box`, which is in window coordinates.
void draw_texture(Context& c, const FramebufferView& view, Paint colors, const Edges& from,
                  const Box& box, const State& state) {
  colors.depth = c.state<RasterPosition>().vertex.position[2];
  paint(c, surface_of(c, view).pass, colors,
        {from, view.flipped(edges_of(rect_of(box))), view.flipped(box)}, state);
}

// Stencil values, and the depths that come with them, meet no test. Only the masks apply.
void write_stencil(Context& c, const FramebufferView& view, const PixelSource& pixels,
                   const Box& box) {
  const Size size = pixels.size;
  const auto in_layer_order = [&](PixelSource source) {
    if (view.window == nullptr) return source;
    source.read = [size, read = source.read](int y, std::span<Pixel> row) {
      read(size.height - 1 - y, row);
    };
    return source;
  };
  const PixelPosition to{box.left, view.flipped(box).top};
  PixelSource given = pixels;
  if (!c.state<DepthState>().write) given.kind = PixelKind::stencil;
  if (const GLuint mask = c.state<StencilState>().faces[0].write_mask & 0xFF; mask != 0xFF) {
    given.read = [&, mask, old = view.read(box, PixelKind::stencil)](int y, std::span<Pixel> row) {
      std::vector<Pixel> behind(row.size());
      old.read(y, behind);
      pixels.read(y, row);
      for (std::size_t x = 0; x < row.size(); ++x) {
        double& value = row[x][stencil_channel];
        value = (index_bits(value) & mask) | (index_bits(behind[x][stencil_channel]) & ~mask);
      }
    };
  }
  view.stencil->write(in_layer_order(std::move(given)), to);
}

void draw_pixels(Context& c, const FramebufferView& view, PixelSource source, Landing landing) {
  const PixelSource pixels =
      transferred(c, selected(std::move(source), std::move(landing.columns.sources),
                              std::move(landing.rows.sources)));
  if (has_stencil(pixels.kind)) {
    write_stencil(c, view, pixels, landing.box);
    return;
  }
  if (has_color(pixels.kind)) {
    if (const std::optional<State> state = unshaded_state(c, surface_of(c, view))) {
      draw_texture(c, view, {to_texels(pixels, TexelFormat::rgba8).picture()},
                   edges_of({0, 0, pixels.size.width, pixels.size.height}), landing.box, *state);
      return;
    }
  }
  draw_fragments(c, pixels, landing.box);
}

// Colors that no one need look at stay on the device. Returns whether these were such.
bool copy_on_device(Context& c, const FramebufferView& read, const FramebufferView& draw,
                    const Box& from, const Landing& landing) {
  Layer& source = *read.colors[0];
  const PixelZoom zoom = c.state<PixelZoom>();
  const BaseFormat& base = source.format().base;
  if (zoom.x != 1 || std::abs(zoom.y) != 1 || transfer_changes(c, PixelKind::color) ||
      source.format().texels() != TexelFormat::rgba8 || base.is_legacy() ||
      !source.is_as_stored()) {
    return false;
  }
  const TextureRef copy = snapshot(source.target(), rect_of(read.flipped(from)));
  const std::optional<State> state = unshaded_state(c, surface_of(c, draw));
  if (!state) return false;
  Edges part = edges_of({landing.columns.sources[0], landing.rows.sources[0] + (zoom.y < 0 ? 1 : 0),
                         landing.box.width(), landing.box.height() * static_cast<int>(zoom.y)});
  if (read.window != nullptr) part.y = {from.height() - part.y[0], from.height() - part.y[1]};
  draw_texture(c, draw, {copy}, part, landing.box, *state);
  return true;
}

FramebufferView view_to_draw(Context& c, PixelKind kind) {
  FramebufferView view = complete_view(c, Use::draw);
  require(kind != PixelKind::integer, GL_INVALID_OPERATION, "integers cannot be drawn as pixels");
  require(has_color(kind) || view.layer_of(kind) != nullptr, GL_INVALID_OPERATION,
          "the draw framebuffer has no such buffer");
  return view;
}

// Whether fragments are to be made at the raster position. If not, feedback may get `token`.
bool begin_fragments(Context& c, GLenum token) {
  const auto& raster = c.state<RasterPosition>();
  if (!check_shading(c) || !raster.is_valid) return false;
  feed_back_point(c, token, raster.vertex);
  return is_rasterizing(c);
}

void draw_bits(Context& c, const ClientImage& bits, const Rect& place, const Box& box) {
  const ClientImage part =
      bits.part({box.left - place.x, box.top - place.y, box.width(), box.height()});
  Fragments fragments(c);
  std::vector<Pixel> row(box.width());
  for (int y = 0; y < box.height(); ++y) {
    if (y > 0 && std::ranges::equal(part.row(y), part.row(y - 1))) {
      fragments.repeat_row();
      continue;
    }
    part.read(y, row);
    fragments.begin_row();
    for (int x = 0; x < box.width(); ++x) {
      if (row[x][0] == 0) continue;
      fragments.add(box.left + x, box.top + y, fragments.depth(), fragments.color());
    }
  }
  fragments.draw();
}

}  // namespace

void glPixelZoom(Context& c, GLfloat xfactor, GLfloat yfactor) {
  c.state<PixelZoom>() = {xfactor, yfactor};
}

void glDrawPixels(Context& c, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  const void* pixels) {
  const ClientImage client(c, Direction::unpack, {2, width, height, 1, format, type, {}, pixels});
  const FramebufferView view = view_to_draw(c, client.format().kind());
  if (!begin_fragments(c, GL_DRAW_PIXEL_TOKEN) || !client.has_pixels()) return;
  Landing landing(c, view, {0, 0, width, height});
  if (!landing.box.empty()) draw_pixels(c, view, client_pixels(client), std::move(landing));
}

void glCopyPixels(Context& c, GLint x, GLint y, GLsizei width, GLsizei height, GLenum type) {
  require(width >= 0 && height >= 0, GL_INVALID_VALUE, "the size is negative");
  require_enum(is_one_of(type, GL_COLOR, GL_DEPTH, GL_STENCIL, GL_DEPTH_STENCIL), type);
  PixelKind kind = type == GL_COLOR ? PixelKind::color : PixelKind::depth_stencil;
  if (type == GL_DEPTH) kind = PixelKind::depth;
  if (type == GL_STENCIL) kind = PixelKind::stencil;
  const FramebufferView read = view_to_read(c, kind);
  const FramebufferView draw =
      view_to_draw(c, has_color(kind) ? read.colors[0]->format().kind() : kind);
  const Box from = clip_box(read.size, Rect{x, y, width, height});
  if (!begin_fragments(c, GL_COPY_PIXEL_TOKEN) || from.empty()) return;
  Landing landing(c, draw, {from.left - x, from.top - y, from.right - x, from.bottom - y});
  if (landing.box.empty() || (has_color(kind) && copy_on_device(c, read, draw, from, landing)))
    return;
  read.layer_of(kind)
      ->target();  // What is read from a target is a copy, which drawing leaves alone.
  draw_pixels(c, draw, read.read(from, kind), std::move(landing));
}

void glBitmap(Context& c, GLsizei width, GLsizei height, GLfloat xorig, GLfloat yorig,
              GLfloat xmove, GLfloat ymove, const GLubyte* bitmap) {
  const ClientImage bits(c, Direction::unpack,
                         {.width = width, .height = height, .pixels = bitmap});
  const FramebufferView view = complete_view(c, Use::draw);
  auto& raster = c.state<RasterPosition>();
  Vec4& position = raster.vertex.position;
  if (begin_fragments(c, GL_BITMAP_TOKEN) && bits.has_pixels()) {
    // A position that was meant to be whole may have been rounded to just under that.
    const auto corner = [](double at) { return nearest_int(std::floor(at + 0x1p-13)); };
    const Rect place{corner(double{position[0]} - xorig), corner(double{position[1]} - yorig),
                     width, height};
    const Box box = intersect(clip_box(view.size, place), scissored(c, view));
    if (!box.empty()) draw_bits(c, bits, place, box);
  }
  if (!raster.is_valid) return;
  position[0] += xmove;
  position[1] += ymove;
}

}  // namespace touchstone::gl
