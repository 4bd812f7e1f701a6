// Framebuffers: the window's, and those that a program makes of renderbuffers and textures.
#pragma once

#include <array>
#include <memory>
#include <optional>

#include "gl/context/objects.hpp"
#include "gl/draw/surface.hpp"
#include "gl/pixels/painting.hpp"

namespace touchstone::gl {

struct TextureObject;

inline constexpr int max_color_attachments = max_draw_buffers;

struct Renderbuffer : Object {
  GLenum format_name = GL_RGBA;  ///< As the program gave it.
  std::optional<Layer> pixels{};
};

struct WindowBuffers {
  WindowFormat format;
  Layer front;
  Layer back;  ///< Only if `format` has it, like the next two.
  Layer depth_stencil;
  Layer accumulation;
  bool front_changed = false;
};

/// A renderbuffer, an image of a texture, or nothing.
struct Attachment {
  std::shared_ptr<Renderbuffer> renderbuffer{};
  std::shared_ptr<TextureObject> texture{};
  int level = 0;
  int face = 0;
  int layer = 0;
  bool layered = false;  ///< Whether it is all of the level's layers or faces.

  explicit operator bool() const { return renderbuffer || texture; }
  /// Null if the object has no such image. `index` chooses among those of a layered one.
  [[nodiscard]] Layer* pixels(int index = 0) const;
  friend bool operator==(const Attachment&, const Attachment&) = default;
};

/// The one named 0 is a context's use of a window, and has no attachments.
struct Framebuffer : Object {
  static constexpr int depth_slot = max_color_attachments;
  static constexpr int stencil_slot = depth_slot + 1;

  std::array<Attachment, stencil_slot + 1> attachments{};
  std::array<GLenum, max_draw_buffers> draw_buffers{GL_COLOR_ATTACHMENT0};
  GLenum read_buffer = GL_COLOR_ATTACHMENT0;
  std::uint64_t last_drawn_call = 0;  ///< Before it was last unbound as the draw framebuffer.
};

enum class Use : std::uint8_t { draw, read };

struct FramebufferBindings {
  FramebufferBindings();

  std::shared_ptr<Framebuffer> default_framebuffer;
  std::array<std::shared_ptr<Framebuffer>, 2> bound;        ///< For each Use. Never null.
  std::array<std::shared_ptr<WindowBuffers>, 2> windows{};  ///< For each Use.
  std::shared_ptr<Renderbuffer> renderbuffer{};
  bool has_had_window = false;
};

Framebuffer& bound_framebuffer(Context& c, Use use);
/// Null in a context without a surface.
WindowBuffers* bound_window(Context& c, Use use);

/// Takes an object that is being deleted out of the bound framebuffers.
void detach(Context& c, const Object& object);

/// The buffers that the bound framebuffer has now. Those that it lacks are null.
struct FramebufferView {
  GLenum status =
      GL_FRAMEBUFFER_COMPLETE;  ///< Unless it is that, the size and samples mean nothing.
  WindowBuffers* window = nullptr;
  Size size{};
  int samples = 1;
  int layers = 0;  ///< The most that an attachment has, if they are layered.
  /// The draw buffers, where a window's front follows its back if one names both; or the read
  /// buffer.
  std::array<Layer*, max_draw_buffers> colors{};
  Layer* depth = nullptr;
  Layer* stencil = nullptr;  ///< The same as `depth`, if there are both.

  [[nodiscard]] Layer* depth_or_stencil() const { return depth != nullptr ? depth : stencil; }
  /// The buffer with pixels of `kind`; of colors, the first.
  [[nodiscard]] Layer* layer_of(PixelKind kind) const;
  /// From window coordinates to the layers' own, and back.
  [[nodiscard]] Box flipped(const Box& box) const;
  [[nodiscard]] Edges flipped(const Edges& edges) const;
  /// `box` is in window coordinates, and lies in the buffer of `kind`.
  [[nodiscard]] PixelSource read(const Box& box, PixelKind kind) const;
  /// Call it when one of the color buffers is drawn to.
  void note_change(const Layer& color) const;
};

FramebufferView view_of(Context& c, Use use, int layer = 0);
/// Raises GL_INVALID_FRAMEBUFFER_OPERATION unless it is complete.
FramebufferView complete_view(Context& c, Use use);
/// The read framebuffer. It also raises GL_INVALID_OPERATION if that has no buffer of `kind`, or is
/// a multisampled framebuffer object.
FramebufferView view_to_read(Context& c, PixelKind kind);

DrawSurface surface_of(Context& c, const FramebufferView& view);
/// The pixels that the scissor test leaves, in window coordinates.
Box scissored(Context& c, const FramebufferView& view);
/// What GL_FRAMEBUFFER_SRGB chooses.
Srgb framebuffer_srgb(Context& c);

}  // namespace touchstone::gl
