// What a framebuffer comes to: whether it is complete, its buffers, and the pass that draws to
// them.
#include <algorithm>

#include "core/sample_positions.hpp"
#include "gl/context/chapter.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/fixed/coloring.hpp"
#include "gl/framebuffers/framebuffer.hpp"
#include "gl/framebuffers/queried_color.hpp"
#include "gl/textures/texture.hpp"

namespace touchstone::gl {
namespace {

struct SrgbState {
  explicit SrgbState(const Context& c) : enabled(c.is_es()) {}

  bool enabled;
};

// Targets for passes that lack one which they need. Nothing reads them.
struct SpareTargets {
  TextureRef color;
  TextureRef depth;
};

const TextureRef& spare(TextureRef& kept, const FramebufferView& view, TexelFormat format) {
  if (!kept || kept->size() != view.size || kept->samples() != view.samples) {
    kept = Texture::target(view.size, format, view.samples);
  }
  return kept;
}

FramebufferView window_view(WindowBuffers* window, std::span<const GLenum> buffers, Use use) {
  if (window == nullptr) return {.status = GL_FRAMEBUFFER_UNDEFINED};
  const WindowFormat& format = window->format;
  FramebufferView view{.window = window,
                       .size = window->front.size(),
                       .samples = window->front.samples(),
                       .depth = format.depth ? &window->depth_stencil : nullptr,
                       .stencil = format.stencil ? &window->depth_stencil : nullptr};
  Layer* const back = format.double_buffered ? &window->back : &window->front;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i] == GL_NONE) continue;
    view.colors[i] = is_one_of(buffers[i], GL_BACK, GL_BACK_LEFT) ? back : &window->front;
  }
  if (use == Use::draw && format.double_buffered &&
      is_one_of(buffers[0], GL_FRONT_AND_BACK, GL_LEFT)) {
    view.colors = {back, &window->front};
  }
  return view;
}

bool fits_slot(const Context& c, const Layer* layer, int slot) {
  if (layer == nullptr || layer->size().area() == 0 || !layer->format().is_renderable(c)) {
    return false;
  }
  const PixelKind kind = layer->format().kind();
  if (slot == Framebuffer::depth_slot) return has_depth(kind);
  return slot == Framebuffer::stencil_slot ? has_stencil(kind) : has_color(kind);
}

// What all of a framebuffer's attachments must agree on.
struct AttachmentShape {
  Size size{};
  int samples = 1;
  bool fixed_sample_locations = true;
  int layers = 0;
};

// None if the attachment is not complete.
std::optional<AttachmentShape> shape_of(const Context& c, const Attachment& attachment, int slot) {
  const Layer* pixels = attachment.pixels();
  if (!fits_slot(c, pixels, slot)) return std::nullopt;
  AttachmentShape shape{pixels->size(), pixels->samples()};
  if (!attachment.texture) return shape;
  const TextureObject& texture = *attachment.texture;
  const TextureImage& image = *texture.image(attachment.face, attachment.level);
  shape.fixed_sample_locations = image.fixed_sample_locations;
  if (!attachment.layered) return shape;
  if (!texture.has_chain(attachment.level, attachment.level)) return std::nullopt;
  shape.layers = image.size.depth * texture.target.faces();
  return shape;
}

// The status, with the size, samples and layers.
FramebufferView measured(const Context& c, const Framebuffer& framebuffer) {
  std::optional<AttachmentShape> all;
  GLenum status = GL_FRAMEBUFFER_COMPLETE;
  const TextureTarget* layered_colors = nullptr;
  for (int slot = 0; slot <= Framebuffer::stencil_slot; ++slot) {
    const Attachment& attachment = framebuffer.attachments[slot];
    if (!attachment) continue;
    const std::optional<AttachmentShape> shape = shape_of(c, attachment, slot);
    if (!shape) return {.status = GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT};
    if (!all) all = shape;
    if (shape->samples != all->samples ||
        shape->fixed_sample_locations != all->fixed_sample_locations) {
      status = GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE;
    }
    bool layers_differ = (shape->layers > 0) != (all->layers > 0);
    if (attachment.layered && slot < Framebuffer::depth_slot) {
      layers_differ |= layered_colors != nullptr && layered_colors != &attachment.texture->target;
      layered_colors = &attachment.texture->target;
    }
    if (layers_differ) status = GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS;
    all->size = {std::min(all->size.width, shape->size.width),
                 std::min(all->size.height, shape->size.height)};
    all->layers = std::max(all->layers, shape->layers);
  }
  if (!all) return {.status = GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT};
  return {.status = status, .size = all->size, .samples = all->samples, .layers = all->layers};
}

FramebufferView object_view(const Context& c, const Framebuffer& framebuffer,
                            std::span<const GLenum> buffers, int layer) {
  FramebufferView view = measured(c, framebuffer);
  view.depth = framebuffer.attachments[Framebuffer::depth_slot].pixels(layer);
  view.stencil = framebuffer.attachments[Framebuffer::stencil_slot].pixels(layer);
  const bool is_split = view.stencil != nullptr && view.stencil != view.depth_or_stencil();
  if (is_split && view.status == GL_FRAMEBUFFER_COMPLETE) view.status = GL_FRAMEBUFFER_UNSUPPORTED;
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    if (buffers[i] == GL_NONE) continue;
    Layer* pixels = framebuffer.attachments[buffers[i] - GL_COLOR_ATTACHMENT0].pixels(layer);
    if (std::ranges::count(view.colors, pixels) == 0) view.colors[i] = pixels;
  }
  return view;
}

ColorMask either(ColorMask a, ColorMask b) {
  return {a.r || b.r, a.g || b.g, a.b || b.b, a.a || b.a};
}

template <GLenum channel>
Values bits(Context& c) {
  const FramebufferView view = view_of(c, Use::draw);
  const Layer* layer = view.window != nullptr ? &view.window->front : view.colors[0];
  if (channel == GL_DEPTH) layer = view.depth;
  if (channel == GL_STENCIL) layer = view.stencil;
  return layer != nullptr ? layer->format().bits(channel) : 0;
}

template <bool (*holds)(TexelFormat)>
Values any_color_is(Context& c) {
  return std::ranges::any_of(view_of(c, Use::draw).colors, [](const Layer* color) {
    return color != nullptr && holds(color->format().texels());
  });
}

constexpr bool is_srgb(TexelFormat format) { return format == TexelFormat::srgba8; }

Values signed_channels(Context& c) {
  const Layer* color = view_of(c, Use::draw).colors[0];
  if (color == nullptr) return std::array<bool, 4>{};
  const InternalFormat& format = color->format();
  const bool is_signed = is_one_of(format.precision.type, GL_FLOAT, GL_INT) &&
                         format.texels() != TexelFormat::rg11b10f;
  std::array<bool, 4> channels{};
  for (int i = 0; i < 4; ++i) {
    channels[i] = is_signed && format.base.sampled[i] < Swizzle::zero;
  }
  return channels;
}

int sample_count(Context& c) {
  const FramebufferView view = view_of(c, Use::draw);
  return view.status == GL_FRAMEBUFFER_COMPLETE && view.samples > 1 ? view.samples : 0;
}

template <bool WindowFormat::*has, int amount>
Values if_window_has(Context& c) {
  const WindowBuffers* window = view_of(c, Use::draw).window;
  return window != nullptr && window->format.*has ? amount : 0;
}

constexpr auto accumulation_bits = if_window_has<&WindowFormat::accumulation, 16>;

const Chapter view_chapter{{
    .flags = {flag<&SrgbState::enabled>(GL_FRAMEBUFFER_SRGB)},
    .values = {{GL_RED_BITS, bits<GL_RED>},
               {GL_GREEN_BITS, bits<GL_GREEN>},
               {GL_BLUE_BITS, bits<GL_BLUE>},
               {GL_ALPHA_BITS, bits<GL_ALPHA>},
               {GL_DEPTH_BITS, bits<GL_DEPTH>},
               {GL_STENCIL_BITS, bits<GL_STENCIL>},
               {GL_ACCUM_RED_BITS, accumulation_bits},
               {GL_ACCUM_GREEN_BITS, accumulation_bits},
               {GL_ACCUM_BLUE_BITS, accumulation_bits},
               {GL_ACCUM_ALPHA_BITS, accumulation_bits},
               {GL_DOUBLEBUFFER, if_window_has<&WindowFormat::double_buffered, 1>},
               {GL_SAMPLES, [](Context& c) { return Values(sample_count(c)); }},
               {GL_SAMPLE_BUFFERS, [](Context& c) { return Values(sample_count(c) > 0); }},
               {GL_RGBA_FLOAT_MODE_ARB, any_color_is<is_float>},
               {GL_RGBA_INTEGER_MODE_EXT, any_color_is<is_integer>},
               {GL_FRAMEBUFFER_SRGB_CAPABLE_EXT, any_color_is<is_srgb>},
               {GL_RGBA_SIGNED_COMPONENTS_EXT, signed_channels},
               constant<0>(GL_INDEX_BITS),
               constant<0>(GL_AUX_BUFFERS),
               constant<false>(GL_STEREO),
               constant<true>(GL_RGBA_MODE),
               constant<false>(GL_INDEX_MODE)},
    .groups = {saved<SrgbState>(GL_COLOR_BUFFER_BIT)},
}};

}  // namespace

Layer* Attachment::pixels(int index) const {
  if (renderbuffer) return renderbuffer->pixels ? &*renderbuffer->pixels : nullptr;
  if (!texture) return nullptr;
  const int faces = texture->target.faces();
  const int depth = layer + index / faces;
  TextureImage* image = texture->image(face + index % faces, level);
  return image != nullptr && depth < image->size.depth ? &image->layers[depth] : nullptr;
}

Layer* FramebufferView::layer_of(PixelKind kind) const {
  if (has_color(kind)) return colors[0];
  if (has_depth(kind) && depth == nullptr) return nullptr;
  return has_stencil(kind) ? stencil : depth;
}

Box FramebufferView::flipped(const Box& box) const {
  if (window == nullptr) return box;
  return {box.left, size.height - box.bottom, box.right, size.height - box.top};
}

Edges FramebufferView::flipped(const Edges& edges) const {
  if (window == nullptr) return edges;
  return {edges.x, {size.height - edges.y[0], size.height - edges.y[1]}};
}

PixelSource FramebufferView::read(const Box& box, PixelKind kind) const {
  return layer_of(kind)->read(rect_of(flipped(box)), kind, window != nullptr);
}

void FramebufferView::note_change(const Layer& color) const {
  if (window != nullptr && &color == &window->front) window->front_changed = true;
}

FramebufferView view_of(Context& c, Use use, int layer) {
  const Framebuffer& framebuffer = bound_framebuffer(c, use);
  const std::span<const GLenum> buffers = use == Use::draw ? std::span(framebuffer.draw_buffers)
                                                           : std::span(&framebuffer.read_buffer, 1);
  if (framebuffer.name == 0) return window_view(bound_window(c, use), buffers, use);
  return object_view(c, framebuffer, buffers, layer);
}

FramebufferView complete_view(Context& c, Use use) {
  FramebufferView view = view_of(c, use);
  if (view.status != GL_FRAMEBUFFER_COMPLETE) {
    fail(GL_INVALID_FRAMEBUFFER_OPERATION, "the framebuffer's status is " + enum_name(view.status));
  }
  return view;
}

FramebufferView view_to_read(Context& c, PixelKind kind) {
  FramebufferView view = complete_view(c, Use::read);
  require(view.window != nullptr || view.samples == 1, GL_INVALID_OPERATION,
          "the read framebuffer is multisampled");
  require(view.layer_of(kind) != nullptr, GL_INVALID_OPERATION,
          "the read framebuffer has no such buffer");
  return view;
}

DrawSurface surface_of(Context& c, const FramebufferView& view) {
  DrawSurface surface{
      .size = view.size,
      .top_first = view.window != nullptr,
      .depth_bits = view.depth != nullptr ? view.depth->format().bits(GL_DEPTH) : 0,
      .stencil_bits = view.stencil != nullptr ? view.stencil->format().bits(GL_STENCIL) : 0,
      .samples = view.samples > 1 ? view.samples : 0,
      .layers = view.layers,
      .alpha_is_red =
          view.colors[0] != nullptr && view.colors[0]->format().base.name == GL_INTENSITY};
  RenderPass& pass = surface.pass;
  ColorMask any{false, false, false, false};
  surface.channels.fill(any);
  for (std::size_t i = 0; i < view.colors.size(); ++i) {
    Layer* layer = view.colors[i];
    if (layer == nullptr) continue;
    if (i > 0) pass.more_colors.resize(i);
    (i == 0 ? pass.color : pass.more_colors.back()) =
        layer->target(view.size, drawn_format(*layer, framebuffer_srgb(c)));
    surface.channels[i] = layer->format().base.drawn;
    if (layer->format().is_coarser_than_texels()) surface.coarse_formats[i] = layer->format().name;
    any = either(any, surface.channels[i]);
    view.note_change(*layer);
  }
  for (Layer* layer : view.colors) {
    if (layer != nullptr) layer->note_drawing(any);
  }
  auto& spares = c.state<SpareTargets>();
  if (!pass.color && !pass.more_colors.empty()) {
    pass.color = spare(spares.color, view, TexelFormat::rgba8);
  }
  if (Layer* layer = view.depth_or_stencil()) {
    pass.depth = layer->target(view.size, layer->format().texels());
  } else if (!pass.color) {
    pass.depth = spare(spares.depth, view, TexelFormat::depth32f);
  }
  return surface;
}

DrawSurface draw_surface(Context& c, int layer) {
  const FramebufferView view = complete_view(c, Use::draw);
  return surface_of(c, layer == 0 ? view : view_of(c, Use::draw, layer));
}

Box scissored(Context& c, const FramebufferView& view) {
  const auto& [enabled, box] = c.state<ScissorState>();
  return enabled ? clip_box(view.size, Rect{box[0], box[1], box[2], box[3]}) : clip_box(view.size);
}

Srgb framebuffer_srgb(Context& c) {
  return c.state<SrgbState>().enabled ? Srgb::linear : Srgb::as_stored;
}

Values queried_color(Context& c, Pixel color) {
  const GLenum mode = c.is_legacy() ? c.state<ClampState>().fragment : GL_FALSE;
  if (mode == GL_TRUE || (mode == GL_FIXED_ONLY && any_color_is<is_float>(c).numbers[0] == 0)) {
    std::ranges::transform(color, color.begin(), clamp_unit<double>);
  }
  return as_color(color);
}

void glGetMultisamplefv(Context& c, GLenum pname, GLuint index, GLfloat* val) {
  require_enum(pname == GL_SAMPLE_POSITION, pname);
  const int count = std::max(sample_count(c), 1);
  require(index < static_cast<GLuint>(count), GL_INVALID_VALUE, "there are not so many samples");
  const auto [x, y] = sample_offsets(count)[index];
  const int up = bound_framebuffer(c, Use::draw).name == 0 ? -y : y;
  Results{val, GL_FLOAT}.set(std::array{0.5 + x / 16.0, 0.5 + up / 16.0});
}

}  // namespace touchstone::gl
