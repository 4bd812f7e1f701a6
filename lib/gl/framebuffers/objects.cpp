// Framebuffer objects: their names, bindings and attachments.
#include "gl/context/binding.hpp"
#include "gl/context/chapter.hpp"
#include "gl/entry/dispatch.hpp"
#include "gl/framebuffers/framebuffer.hpp"
#include "gl/textures/texture.hpp"

namespace touchstone::gl {
namespace {

using Framebuffers = Names<Framebuffer>;

Use use_of(const Context& c, GLenum target) {
  require_enum(is_one_of(target, GL_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER) &&
                   c.has_enum(target),
               target);
  return target == GL_READ_FRAMEBUFFER ? Use::read : Use::draw;
}

// The one or two of a framebuffer object's attachments that `point` names.
std::span<Attachment> attachments_at(Context& c, GLenum target, GLenum point) {
  Framebuffer& framebuffer = bound_framebuffer(c, use_of(c, target));
  require(framebuffer.name != 0, GL_INVALID_OPERATION, "no framebuffer object is bound");
  const std::span all(framebuffer.attachments);
  if (point == GL_DEPTH_ATTACHMENT) return all.subspan(Framebuffer::depth_slot, 1);
  if (point == GL_STENCIL_ATTACHMENT) return all.subspan(Framebuffer::stencil_slot, 1);
  require_enum(c.has_enum(point), point);
  if (point == GL_DEPTH_STENCIL_ATTACHMENT) return all.subspan(Framebuffer::depth_slot, 2);
  require_enum(point >= GL_COLOR_ATTACHMENT0 && point <= GL_COLOR_ATTACHMENT31, point);
  require(point - GL_COLOR_ATTACHMENT0 < max_color_attachments, GL_INVALID_OPERATION,
          "there are not so many color attachments");
  return all.subspan(point - GL_COLOR_ATTACHMENT0, 1);
}

Attachment texture_attachment(Context& c, GLuint name, GLint level, GLint layer) {
  if (name == 0) return {};
  const std::shared_ptr<TextureObject> texture = c.shared<Names<TextureObject>>().find(name);
  require(texture != nullptr && texture->target.storage != TextureStorage::buffer,
          GL_INVALID_OPERATION, "there is no such texture, or it is a buffer's");
  require_level(texture->target, level);
  require(layer >= 0 && layer < max_layers, GL_INVALID_VALUE, "the layer is out of range");
  return {.texture = texture, .level = level, .layer = layer};
}

// `image_target` is such as GL_TEXTURE_2D or a cube's face, and has that many `dimensions`.
Attachment image_attachment(Context& c, GLuint name, int dimensions, GLenum image_target,
                            GLint level, GLint layer) {
  Attachment attachment = texture_attachment(c, name, level, layer);
  if (!attachment) return {};
  const ImageTarget image = find_image_target(c, image_target);
  const TextureTarget& target = attachment.texture->target;
  require_enum(!image.is_proxy, image_target);
  require(image.target == &target && target.dimensions == dimensions &&
              target.shape != TextureShape::array,
          GL_INVALID_OPERATION, "the texture has another target");
  attachment.face = image.face;
  return attachment;
}

// What a query asks about.
struct AttachedBuffer {
  GLenum type = GL_NONE;
  Attachment attachment{};
  const Layer* pixels = nullptr;
};

AttachedBuffer window_buffer(Context& c, Use use, GLenum point) {
  if (c.is_es() && point == GL_BACK) point = GL_FRONT_LEFT;
  require_enum(is_one_of(point, GL_FRONT_LEFT, GL_FRONT_RIGHT, GL_BACK_LEFT, GL_BACK_RIGHT,
                         GL_DEPTH, GL_STENCIL),
               point);
  const FramebufferView view = view_of(c, use);
  const Layer* pixels =
      point == GL_DEPTH ? view.depth : (point == GL_STENCIL ? view.stencil : nullptr);
  if (view.window != nullptr &&
      (point == GL_FRONT_LEFT || (point == GL_BACK_LEFT && view.window->format.double_buffered))) {
    pixels = &view.window->front;
  }
  if (pixels == nullptr) return {};
  return {.type = GL_FRAMEBUFFER_DEFAULT, .pixels = pixels};
}

AttachedBuffer attached_buffer(Context& c, GLenum target, GLenum point) {
  const Use use = use_of(c, target);
  if (bound_framebuffer(c, use).name == 0) return window_buffer(c, use, point);
  const std::span<Attachment> named = attachments_at(c, target, point);
  const Attachment& attachment = named.front();
  require(attachment == named.back(), GL_INVALID_OPERATION,
          "the depth and stencil attachments differ");
  if (!attachment) return {};
  return {static_cast<GLenum>(attachment.texture ? GL_TEXTURE : GL_RENDERBUFFER), attachment,
          attachment.pixels()};
}

GLint format_parameter(const Context& c, const Layer* pixels, GLenum point, GLenum name) {
  constexpr std::array<GLenum, 6> channels{GL_RED,   GL_GREEN, GL_BLUE,
                                           GL_ALPHA, GL_DEPTH, GL_STENCIL};
  const InternalFormat* format = pixels != nullptr ? &pixels->format() : nullptr;
  if (const GLenum i = name - GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE; i < channels.size()) {
    return format != nullptr ? format->bits(channels[i]) : 0;
  }
  if (name == GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) {
    return format != nullptr && format->texels() == TexelFormat::srgba8 ? GL_SRGB : GL_LINEAR;
  }
  require_enum(name == GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE, name);
  require(point != GL_DEPTH_STENCIL_ATTACHMENT, GL_INVALID_OPERATION,
          "depth and stencil have no one type");
  if (format == nullptr) return GL_NONE;
  if (!is_one_of(point, GL_STENCIL, GL_STENCIL_ATTACHMENT)) return format->precision.type;
  return c.is_legacy() ? GL_INDEX : GL_UNSIGNED_INT;
}

GLint attachment_parameter(Context& c, const AttachedBuffer& buffer, GLenum point, GLenum name) {
  require_enum(c.has_enum(name), name);
  const Attachment& attachment = buffer.attachment;
  if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) return buffer.type;
  if (name == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) {
    require_enum(buffer.type != GL_FRAMEBUFFER_DEFAULT, name);
    if (attachment.texture) return attachment.texture->name;
    return attachment.renderbuffer ? attachment.renderbuffer->name : 0;
  }
  require(buffer.type != GL_NONE, GL_INVALID_OPERATION, "nothing is attached");
  if (attachment.texture) {
    if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL) return attachment.level;
    if (name == GL_FRAMEBUFFER_ATTACHMENT_LAYERED) return attachment.layered;
    if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER) return attachment.layer;
    if (name == GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_CUBE_MAP_FACE) {
      const bool is_cube = attachment.texture->target.shape == TextureShape::cube;
      return is_cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + attachment.face : 0;
    }
  }
  return format_parameter(c, buffer.pixels, point, name);
}

template <Use use>
Values binding(Context& c) {
  return bound_framebuffer(c, use).name;
}

const Chapter framebuffer_chapter{{
    .values = {{GL_DRAW_FRAMEBUFFER_BINDING, binding<Use::draw>},
               {GL_READ_FRAMEBUFFER_BINDING, binding<Use::read>},
               constant<max_color_attachments>(GL_MAX_COLOR_ATTACHMENTS)},
    .objects = {{GL_FRAMEBUFFER,
                 [](Context& c, GLuint name) -> Object* {
                   return c.shared<Framebuffers>().find(name).get();
                 }}},
}};

}  // namespace

FramebufferBindings::FramebufferBindings()
    : default_framebuffer(std::make_shared<Framebuffer>()),
      bound{default_framebuffer, default_framebuffer} {
  default_framebuffer->draw_buffers = {};
  default_framebuffer->read_buffer = GL_NONE;
}

Framebuffer& bound_framebuffer(Context& c, Use use) {
  return *c.state<FramebufferBindings>().bound[static_cast<std::size_t>(use)];
}

WindowBuffers* bound_window(Context& c, Use use) {
  return c.state<FramebufferBindings>().windows[static_cast<std::size_t>(use)].get();
}

void detach(Context& c, const Object& object) {
  for (const Use use : {Use::draw, Use::read}) {
    for (Attachment& attachment : bound_framebuffer(c, use).attachments) {
      if (attachment.texture.get() == &object || attachment.renderbuffer.get() == &object) {
        attachment = {};
      }
    }
  }
}

void glGenFramebuffers(Context& c, GLsizei n, GLuint* framebuffers) {
  c.shared<Framebuffers>().generate(n, framebuffers);
}

void glDeleteFramebuffers(Context& c, GLsizei n, const GLuint* framebuffers) {
  auto& bindings = c.state<FramebufferBindings>();
  for (const GLuint name : array_argument(n, framebuffers)) {
    const std::shared_ptr<Framebuffer> deleted = c.shared<Framebuffers>().erase(name);
    std::ranges::replace(bindings.bound, deleted, bindings.default_framebuffer);
  }
}

GLboolean glIsFramebuffer(Context& c, GLuint framebuffer) {
  return c.shared<Framebuffers>().find(framebuffer) != nullptr;
}

void glBindFramebuffer(Context& c, GLenum target, GLuint framebuffer) {
  const Use use = use_of(c, target);
  auto& bindings = c.state<FramebufferBindings>();
  const std::shared_ptr<Framebuffer> chosen =
      framebuffer == 0 ? bindings.default_framebuffer : object_to_bind<Framebuffer>(c, framebuffer);
  bound_framebuffer(c, Use::draw).last_drawn_call = c.state<CallState>().current.number - 1;
  bindings.bound[static_cast<std::size_t>(use)] = chosen;
  if (target == GL_FRAMEBUFFER) bindings.bound.fill(chosen);
}

GLenum glCheckFramebufferStatus(Context& c, GLenum target) {
  return view_of(c, use_of(c, target)).status;
}

void glFramebufferRenderbuffer(Context& c, GLenum target, GLenum attachment,
                               GLenum renderbuffertarget, GLuint renderbuffer) {
  require_enum(renderbuffertarget == GL_RENDERBUFFER, renderbuffertarget);
  const std::span<Attachment> named = attachments_at(c, target, attachment);
  const Attachment chosen{.renderbuffer = c.shared<Names<Renderbuffer>>().find(renderbuffer)};
  require(chosen || renderbuffer == 0, GL_INVALID_OPERATION, "there is no such renderbuffer");
  std::ranges::fill(named, chosen);
}

void glFramebufferTexture1D(Context& c, GLenum target, GLenum attachment, GLenum textarget,
                            GLuint texture, GLint level) {
  const std::span<Attachment> named = attachments_at(c, target, attachment);
  std::ranges::fill(named, image_attachment(c, texture, 1, textarget, level, 0));
}

void glFramebufferTexture2D(Context& c, GLenum target, GLenum attachment, GLenum textarget,
                            GLuint texture, GLint level) {
  const std::span<Attachment> named = attachments_at(c, target, attachment);
  std::ranges::fill(named, image_attachment(c, texture, 2, textarget, level, 0));
}

void glFramebufferTexture3D(Context& c, GLenum target, GLenum attachment, GLenum textarget,
                            GLuint texture, GLint level, GLint zoffset) {
  const std::span<Attachment> named = attachments_at(c, target, attachment);
  std::ranges::fill(named, image_attachment(c, texture, 3, textarget, level, zoffset));
}

void glFramebufferTextureLayer(Context& c, GLenum target, GLenum attachment, GLuint texture,
                               GLint level, GLint layer) {
  const std::span<Attachment> named = attachments_at(c, target, attachment);
  const Attachment chosen = texture_attachment(c, texture, level, layer);
  require(!chosen || chosen.texture->target.shape == TextureShape::array ||
              chosen.texture->target.shape == TextureShape::volume,
          GL_INVALID_OPERATION, "the texture has no layers");
  std::ranges::fill(named, chosen);
}

void glFramebufferTexture(Context& c, GLenum target, GLenum attachment, GLuint texture,
                          GLint level) {
  const std::span<Attachment> named = attachments_at(c, target, attachment);
  require(texture == 0 || c.shared<Names<TextureObject>>().find(texture), GL_INVALID_VALUE,
          "there is no such texture");
  Attachment chosen = texture_attachment(c, texture, level, 0);
  chosen.layered = chosen && chosen.texture->target.shape != TextureShape::plane;
  std::ranges::fill(named, chosen);
}

void glGetFramebufferAttachmentParameteriv(Context& c, GLenum target, GLenum attachment,
                                           GLenum pname, GLint* params) {
  const AttachedBuffer buffer = attached_buffer(c, target, attachment);
  Results{params, GL_INT}.set(attachment_parameter(c, buffer, attachment, pname));
}

// Buffers keep their pixels, so that a picture never depends on what was invalidated.
void glInvalidateFramebuffer(Context& c, GLenum target, GLsizei numAttachments,
                             const GLenum* attachments) {
  const bool is_window = bound_framebuffer(c, use_of(c, target)).name == 0;
  for (const GLenum point : array_argument(numAttachments, attachments)) {
    if (is_window) {
      const bool is_side = point >= GL_FRONT_LEFT && point <= GL_BACK_RIGHT;
      const bool is_legacy_buffer = point == GL_ACCUM || (point >= GL_AUX0 && point <= GL_AUX3);
      require_enum(is_one_of(point, GL_COLOR, GL_DEPTH, GL_STENCIL) || (is_side && !c.is_es()) ||
                       (is_legacy_buffer && c.is_legacy()),
                   point);
    } else {
      attachments_at(c, target, point);
    }
  }
}

void glInvalidateSubFramebuffer(Context& c, GLenum target, GLsizei numAttachments,
                                const GLenum* attachments, GLint /*x*/, GLint /*y*/, GLsizei width,
                                GLsizei height) {
  require(width >= 0 && height >= 0, GL_INVALID_VALUE, "the size is negative");
  glInvalidateFramebuffer(c, target, numAttachments, attachments);
}

void glDiscardFramebufferEXT(Context& c, GLenum target, GLsizei numAttachments,
                             const GLenum* attachments) {
  require_enum(target == GL_FRAMEBUFFER, target);
  glInvalidateFramebuffer(c, target, numAttachments, attachments);
}

}  // namespace touchstone::gl
