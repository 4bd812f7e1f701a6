// Clearing, and the accumulation buffer.
#include <algorithm>

#include "gl/context/chapter.hpp"
#include "gl/draw/draw.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/draw/stream.hpp"
#include "gl/framebuffers/framebuffer.hpp"
#include "gl/framebuffers/queried_color.hpp"

namespace touchstone::gl {
namespace {

struct ClearValues {
  Pixel color{};
  float index = 0;
  double depth = 1;
  GLint stencil = 0;
  Pixel accumulation{};
};

const Chapter clear_chapter{{
    .values = {{GL_COLOR_CLEAR_VALUE,
                [](Context& c) { return queried_color(c, c.state<ClearValues>().color); }},
               value<&ClearValues::index>(GL_INDEX_CLEAR_VALUE),
               color<&ClearValues::depth>(GL_DEPTH_CLEAR_VALUE),
               value<&ClearValues::stencil>(GL_STENCIL_CLEAR_VALUE),
               color<&ClearValues::accumulation>(GL_ACCUM_CLEAR_VALUE)},
    .groups = {saved<&ClearValues::color>(GL_COLOR_BUFFER_BIT),
               saved<&ClearValues::index>(GL_COLOR_BUFFER_BIT),
               saved<&ClearValues::depth>(GL_DEPTH_BUFFER_BIT),
               saved<&ClearValues::stencil>(GL_STENCIL_BUFFER_BIT),
               saved<&ClearValues::accumulation>(GL_ACCUM_BUFFER_BIT)},
}};

const TextureRef& color_target(const RenderPass& pass, std::size_t index) {
  return index == 0 ? pass.color : pass.more_colors[index - 1];
}

// The channels of a draw buffer that it has and that the color mask leaves.
ColorMask open_channels(Context& c, const DrawSurface& surface, std::size_t index) {
  const std::array<bool, 4>& masked = c.state<ColorState>().masked[index];
  const ColorMask has = surface.channels[index];
  return {has.r && !masked[0], has.g && !masked[1], has.b && !masked[2], has.a && !masked[3]};
}

// What to clear, and to which values.
struct Clearing {
  std::array<std::optional<Pixel>, max_draw_buffers> colors{};
  std::optional<double> depth{};
  std::optional<GLint> stencil{};
};

// Some of the channels of a color target.
void clear_channels(Context& c, const TextureRef& target, const Box& box, const Pixel& color,
                    ColorMask channels) {
  if (!is_integer(target->format())) {
    paint(c, pass_for(target), {.bias = to_vec4(color)}, {.clip = box}, {.color_mask = channels});
    return;
  }
  const auto change =
      [&, open = std::array{channels.r, channels.g, channels.b, channels.a}](std::span<Pixel> row) {
        for (Pixel& pixel : row) {
          for (int i = 0; i < 4; ++i) pixel[i] = open[i] ? color[i] : pixel[i];
        }
      };
  const Texels texels = read_target(target, rect_of(box)).texels;
  const TexelRows old = TexelRows::packed(texels.format, texels.size, texels.words.data());
  copy_into(
      target,
      {.source = to_texels(changed(color_pixels(old, unswizzled), change), old.format).picture(),
       .to = {box.left, box.top}});
}

void clear_layer(Context& c, const FramebufferView& view, const Clearing& values, const Box& box) {
  const DrawSurface surface = surface_of(c, view);
  const RenderPass& pass = surface.pass;
  std::optional<Rect> rect;
  if (box != clip_box(view.size)) rect = rect_of(box);

  Clear clear{.rect = rect};
  for (std::size_t i = 0; i < view.colors.size(); ++i) {
    if (view.colors[i] == nullptr || !values.colors[i]) continue;
    const InternalFormat& format = view.colors[i]->format();
    Pixel color = swizzled(*values.colors[i], format.base.stored);
    if (format.is_coarser_than_texels()) color = format.rounded(color);
    const ColorMask channels = open_channels(c, surface, i);
    if (channels != surface.channels[i]) {
      clear_channels(c, color_target(pass, i), box, color, channels);
    } else if (pass.more_colors.empty()) {
      clear.value = color;
    } else {
      add_clear(pass_for(color_target(pass, i)), {.rect = rect, .value = color});
    }
  }
  if (values.depth && view.depth != nullptr && c.state<DepthState>().write) {
    clear.depth = static_cast<float>(clamp_unit(*values.depth));
  }
  if (values.stencil && view.stencil != nullptr) {
    const Stencil stencil{
        .reference = static_cast<std::uint8_t>(*values.stencil),
        .pass = StencilOp::replace,
        .write_mask = static_cast<std::uint8_t>(c.state<StencilState>().faces[0].write_mask)};
    if (stencil.write_mask == 0xFF) {
      clear.stencil = stencil.reference;
    } else {
      paint(c, pass_for(pass.depth), {}, {.clip = box}, {.stencil = stencil});
    }
  }
  if (clear.value || clear.depth || clear.stencil) add_clear(pass, clear);
}

// Returns the pixels that it was allowed to set, in the layers' own rows.
Box clear_buffers(Context& c, const Clearing& values) {
  const FramebufferView view = complete_view(c, Use::draw);
  const Box box = view.flipped(scissored(c, view));
  if (box.empty() || !is_rasterizing(c)) return {};
  clear_layer(c, view, values, box);
  for (int layer = 1; layer < view.layers; ++layer) {
    clear_layer(c, view_of(c, Use::draw, layer), values, box);
  }
  return box;
}

void return_accumulated(Context& c, const FramebufferView& view, const Stretch& place,
                        float scale) {
  const DrawSurface surface = surface_of(c, view);
  const Paint colors{.source = view.window->accumulation.texture(), .scale = scale};
  for (std::size_t i = 0; i < view.colors.size(); ++i) {
    if (view.colors[i] == nullptr) continue;
    paint(c, pass_for(color_target(surface.pass, i)), colors, place,
          {.color_mask = open_channels(c, surface, i)});
  }
}

}  // namespace

void glClearColor(Context& c, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  c.state<ClearValues>().color = {red, green, blue, alpha};
}

void glClearColorIiEXT(Context& c, GLint red, GLint green, GLint blue, GLint alpha) {
  c.state<ClearValues>().color = {1.0 * red, 1.0 * green, 1.0 * blue, 1.0 * alpha};
}

void glClearColorIuiEXT(Context& c, GLuint red, GLuint green, GLuint blue, GLuint alpha) {
  c.state<ClearValues>().color = {1.0 * red, 1.0 * green, 1.0 * blue, 1.0 * alpha};
}

void glClearIndex(Context& c, GLfloat index) { c.state<ClearValues>().index = index; }

void glClearDepth(Context& c, GLdouble depth) { c.state<ClearValues>().depth = clamp_unit(depth); }

void glClearDepthf(Context& c, GLfloat d) { glClearDepth(c, d); }

void glClearStencil(Context& c, GLint s) { c.state<ClearValues>().stencil = s; }

void glClearAccum(Context& c, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
  Pixel& color = c.state<ClearValues>().accumulation;
  color = {red, green, blue, alpha};
  for (double& channel : color) channel = channel < 0 ? -clamp_unit(-channel) : clamp_unit(channel);
}

void glClear(Context& c, GLbitfield mask) {
  const GLbitfield known = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT |
                           (c.is_legacy() ? GL_ACCUM_BUFFER_BIT : 0);
  require((mask & ~known) == 0, GL_INVALID_VALUE, "the mask names an unknown buffer");
  const ClearValues& values = c.state<ClearValues>();
  Clearing clearing;
  if ((mask & GL_COLOR_BUFFER_BIT) != 0) clearing.colors.fill(values.color);
  if ((mask & GL_DEPTH_BUFFER_BIT) != 0) clearing.depth = values.depth;
  if ((mask & GL_STENCIL_BUFFER_BIT) != 0) clearing.stencil = values.stencil;
  const Box box = clear_buffers(c, clearing);
  if ((mask & GL_ACCUM_BUFFER_BIT) == 0 || box.empty()) return;
  WindowBuffers* window = view_of(c, Use::draw).window;
  if (window == nullptr || !window->format.accumulation) return;
  add_clear(pass_for(window->accumulation.target()),
            {.rect = rect_of(box), .value = values.accumulation});
}

void glClearBuffer(Context& c, GLenum buffer, GLint drawbuffer, const Numbers& value) {
  require_enum(buffer == GL_COLOR || (buffer == GL_DEPTH && value.type == GL_FLOAT) ||
                   (buffer == GL_STENCIL && value.type == GL_INT),
               buffer);
  require(drawbuffer >= 0 && drawbuffer < (buffer == GL_COLOR ? max_draw_buffers : 1),
          GL_INVALID_VALUE, "there is no such draw buffer");
  Clearing clearing;
  if (buffer == GL_DEPTH) clearing.depth = value[0];
  if (buffer == GL_STENCIL) clearing.stencil = value.integer();
  if (buffer == GL_COLOR) {
    const Pixel color{value[0], value[1], value[2], value[3]};
    clearing.colors[drawbuffer] = color;
    const GLenum named = bound_framebuffer(c, Use::draw).draw_buffers[drawbuffer];
    if (is_one_of(named, GL_FRONT_AND_BACK, GL_LEFT)) clearing.colors.fill(color);
  }
  clear_buffers(c, clearing);
}

void glClearBufferfi(Context& c, GLenum buffer, GLint drawbuffer, GLfloat depth, GLint stencil) {
  require_enum(buffer == GL_DEPTH_STENCIL, buffer);
  require(drawbuffer == 0, GL_INVALID_VALUE, "there is no such draw buffer");
  clear_buffers(c, {.depth = depth, .stencil = stencil});
}

void glAccum(Context& c, GLenum op, GLfloat value) {
  require_enum(is_one_of(op, GL_ACCUM, GL_LOAD, GL_ADD, GL_MULT, GL_RETURN), op);
  const FramebufferView view = complete_view(c, Use::draw);
  require(view.window != nullptr && view.window->format.accumulation, GL_INVALID_OPERATION,
          "there is no accumulation buffer");
  const FramebufferView read = view_of(c, Use::read);
  require(read.window == view.window, GL_INVALID_OPERATION,
          "the read and draw framebuffers differ");
  const bool reads = is_one_of(op, GL_ACCUM, GL_LOAD);
  require(!reads || read.colors[0] != nullptr, GL_INVALID_OPERATION, "there is no read buffer");
  if (!is_rasterizing(c)) return;

  const Edges whole = edges_of(view.window->accumulation.whole());
  const Stretch place{whole, whole, view.flipped(scissored(c, view))};
  if (op == GL_RETURN) {
    return_accumulated(c, view, place, value);
    return;
  }
  Paint colors{.bias = {value, value, value, value}};
  if (reads) {
    colors = colors_of(*read.colors[0], Srgb::as_stored);
    colors.scale = value;
  }
  State state{.blend = op == GL_LOAD ? blend::off : blend::add, .color_mask = {.a = true}};
  if (op == GL_MULT) state.blend = {BlendFactor::zero, BlendFactor::source_color};
  paint(c, pass_for(view.window->accumulation.target()), colors, place, state);
}

}  // namespace touchstone::gl
