// Renderbuffer objects.
#include "gl/context/binding.hpp"
#include "gl/context/chapter.hpp"
#include "gl/framebuffers/framebuffer.hpp"

namespace touchstone::gl {
namespace {

using Renderbuffers = Names<Renderbuffer>;

std::shared_ptr<Renderbuffer>& binding(Context& c) {
  return c.state<FramebufferBindings>().renderbuffer;
}

Renderbuffer& bound_renderbuffer(Context& c, GLenum target) {
  require_enum(target == GL_RENDERBUFFER, target);
  require(binding(c) != nullptr, GL_INVALID_OPERATION, "no renderbuffer is bound");
  return *binding(c);
}

const InternalFormat& renderbuffer_format(const Context& c, GLenum name) {
  const InternalFormat* format = find_internal_format(c, name);
  require_enum(format != nullptr && format->is_renderable(c) && !format->is_for_textures_only(c),
               name);
  return *format;
}

int samples_for(const Context& c, const InternalFormat& format) {
  return c.is_es() && is_integer(format.texels()) ? 0 : multisample_count;
}

GLint parameter(const Renderbuffer& renderbuffer, GLenum name) {
  constexpr std::array<GLenum, 6> channels{GL_RED,   GL_GREEN, GL_BLUE,
                                           GL_ALPHA, GL_DEPTH, GL_STENCIL};
  const std::optional<Layer>& pixels = renderbuffer.pixels;
  if (name == GL_RENDERBUFFER_INTERNAL_FORMAT) return renderbuffer.format_name;
  if (name == GL_RENDERBUFFER_WIDTH) return pixels ? pixels->size().width : 0;
  if (name == GL_RENDERBUFFER_HEIGHT) return pixels ? pixels->size().height : 0;
  if (name == GL_RENDERBUFFER_SAMPLES)
    return pixels && pixels->samples() > 1 ? pixels->samples() : 0;
  const GLenum i = name - GL_RENDERBUFFER_RED_SIZE;
  require_enum(i < channels.size(), name);
  return pixels ? pixels->format().bits(channels[i]) : 0;
}

const Chapter renderbuffer_chapter{{
    .values = {{GL_RENDERBUFFER_BINDING,
                [](Context& c) { return Values(binding(c) ? binding(c)->name : 0); }},
               constant<max_side>(GL_MAX_RENDERBUFFER_SIZE),
               constant<multisample_count>(GL_MAX_SAMPLES)},
    .objects = {{GL_RENDERBUFFER,
                 [](Context& c, GLuint name) -> Object* {
                   return c.shared<Renderbuffers>().find(name).get();
                 }}},
}};

}  // namespace

void glGenRenderbuffers(Context& c, GLsizei n, GLuint* renderbuffers) {
  c.shared<Renderbuffers>().generate(n, renderbuffers);
}

void glDeleteRenderbuffers(Context& c, GLsizei n, const GLuint* renderbuffers) {
  for (const GLuint name : array_argument(n, renderbuffers)) {
    const std::shared_ptr<Renderbuffer> deleted = c.shared<Renderbuffers>().erase(name);
    if (!deleted) continue;
    if (binding(c) == deleted) binding(c) = nullptr;
    detach(c, *deleted);
  }
}

GLboolean glIsRenderbuffer(Context& c, GLuint renderbuffer) {
  return c.shared<Renderbuffers>().find(renderbuffer) != nullptr;
}

void glBindRenderbuffer(Context& c, GLenum target, GLuint renderbuffer) {
  require_enum(target == GL_RENDERBUFFER, target);
  const bool is_new = c.shared<Renderbuffers>().find(renderbuffer) == nullptr;
  binding(c) = renderbuffer != 0 ? object_to_bind<Renderbuffer>(c, renderbuffer) : nullptr;
  if (is_new && binding(c) && c.is_es()) binding(c)->format_name = GL_RGBA4;
}

void glRenderbufferStorageMultisample(Context& c, GLenum target, GLsizei samples,
                                      GLenum internalformat, GLsizei width, GLsizei height) {
  Renderbuffer& renderbuffer = bound_renderbuffer(c, target);
  const InternalFormat& format = renderbuffer_format(c, internalformat);
  require(width >= 0 && height >= 0 && width <= max_side && height <= max_side, GL_INVALID_VALUE,
          "the size is out of range");
  require(samples >= 0, GL_INVALID_VALUE, "the number of samples is negative");
  require(samples <= samples_for(c, format),
          c.is_es() || is_integer(format.texels()) ? GL_INVALID_OPERATION : GL_INVALID_VALUE,
          "there cannot be so many samples");
  const int count = samples > 0 ? multisample_count : 1;
  require_memory(format, {width, height}, count);
  renderbuffer.format_name = internalformat;
  renderbuffer.pixels.emplace(format, Size{width, height}, count);
  renderbuffer.pixels->note_asked_samples(samples);
}

void glRenderbufferStorage(Context& c, GLenum target, GLenum internalformat, GLsizei width,
                           GLsizei height) {
  glRenderbufferStorageMultisample(c, target, 0, internalformat, width, height);
}

void glGetRenderbufferParameteriv(Context& c, GLenum target, GLenum pname, GLint* params) {
  const Renderbuffer& renderbuffer = bound_renderbuffer(c, target);
  require_enum(c.has_enum(pname), pname);
  Results{params, GL_INT}.set(parameter(renderbuffer, pname));
}

void glGetInternalformativ(Context& c, GLenum target, GLenum internalformat, GLenum pname,
                           GLsizei count, GLint* params) {
  require_enum(is_one_of(target, GL_RENDERBUFFER, GL_TEXTURE_2D_MULTISAMPLE,
                         GL_TEXTURE_2D_MULTISAMPLE_ARRAY) &&
                   c.has_enum(target),
               target);
  const int samples = samples_for(c, renderbuffer_format(c, internalformat));
  require_enum(is_one_of(pname, GL_SAMPLES, GL_NUM_SAMPLE_COUNTS), pname);
  if (array_argument(count, params).empty()) return;
  if (pname == GL_NUM_SAMPLE_COUNTS) *params = samples > 0 ? 1 : 0;
  if (pname == GL_SAMPLES && samples > 0) *params = samples;
}

}  // namespace touchstone::gl
