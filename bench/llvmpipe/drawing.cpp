#include "llvmpipe/drawing.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include "core/state_tables.hpp"
#include "llvmpipe/batches.hpp"
#include "llvmpipe/context.hpp"
#include "llvmpipe/gl.hpp"
#include "llvmpipe/shaders.hpp"

namespace touchstone::bench {
namespace {

// The tables are in the order of our enumerations.
constexpr std::array gl_primitives{GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN, GL_LINES,
                                   GL_POINTS};
constexpr std::array gl_filters{GL_LINEAR_MIPMAP_NEAREST, GL_NEAREST, GL_LINEAR_MIPMAP_LINEAR};
constexpr std::array gl_addresses{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT};
constexpr std::array gl_compares{GL_ALWAYS, GL_NEVER,    GL_LESS,   GL_LEQUAL,
                                 GL_EQUAL,  GL_NOTEQUAL, GL_GEQUAL, GL_GREATER};
constexpr std::array gl_factors{GL_ZERO,      GL_ONE,
                                GL_SRC_COLOR, GL_ONE_MINUS_SRC_COLOR,
                                GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA,
                                GL_DST_COLOR, GL_ONE_MINUS_DST_COLOR,
                                GL_DST_ALPHA, GL_ONE_MINUS_DST_ALPHA};

template <typename Table, typename Enum>
int look_up(const Table& table, Enum value) {
  return table.at(static_cast<std::size_t>(value));
}

// OpenGL takes offsets into buffers as pointers.
const void* offset(std::size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

void enable(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

void attach_target(GLenum attachment, GLenum format, Size size) {
  GLuint storage = 0;
  glCreateRenderbuffers(1, &storage);
  glNamedRenderbufferStorage(storage, format, size.width, size.height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, storage);
}

// Row 0 is our top row, so nothing is flipped and the fill rules agree.
void create_target(Size size, const Batches& batches) {
  GLuint framebuffer = 0;
  glCreateFramebuffers(1, &framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  attach_target(GL_COLOR_ATTACHMENT0, batches.uses_alpha ? GL_RGBA8 : GL_RGB8, size);
  if (batches.uses_depth) attach_target(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, size);
  glViewport(0, 0, size.width, size.height);
  glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
  glDisable(GL_DITHER);
  enable(GL_DEPTH_CLAMP, batches.needs_depth_clamp);
}

template <typename Element>
void upload(GLenum target, const std::vector<Element>& elements) {
  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glBindBuffer(target, buffer);
  glBufferData(target, static_cast<GLsizeiptr>(std::span(elements).size_bytes()), elements.data(),
               GL_STATIC_DRAW);
}

void upload_geometry(const Batches& batches) {
  GLuint layout = 0;
  glCreateVertexArrays(1, &layout);
  glBindVertexArray(layout);
  upload(GL_ARRAY_BUFFER, batches.vertices);
  upload(GL_ELEMENT_ARRAY_BUFFER, batches.indices);
  const auto attribute = [](GLuint index, GLint count, GLenum type, std::size_t start) {
    glEnableVertexAttribArray(index);
    glVertexAttribPointer(index, count, type, type != GL_FLOAT, sizeof(ClipVertex), offset(start));
  };
  attribute(0, 4, GL_FLOAT, offsetof(ClipVertex, position));
  attribute(1, 4, GL_UNSIGNED_BYTE, offsetof(ClipVertex, color));
  attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(ClipVertex, specular));
  attribute(3, 2, GL_FLOAT, offsetof(ClipVertex, uv));
  attribute(4, 2, GL_FLOAT, offsetof(ClipVertex, uv2));
}

GLuint upload_texture(const Texture& texture) {
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &name);
  glTextureStorage2D(name, static_cast<GLsizei>(texture.levels().size()), GL_RGBA8,
                     texture.size().width, texture.size().height);
  for (GLint index = 0; const Image& level : texture.levels()) {
    glTextureSubImage2D(name, index++, 0, 0, level.width(), level.height(), GL_RGBA,
                        GL_UNSIGNED_BYTE, level.pixels().data());
  }
  return name;
}

GLuint create_sampler(Filter filter, Addressing address) {
  GLuint name = 0;
  glCreateSamplers(1, &name);
  glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, look_up(gl_filters, filter));
  glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER,
                      filter == Filter::point ? GL_NEAREST : GL_LINEAR);
  glSamplerParameteri(name, GL_TEXTURE_WRAP_S, look_up(gl_addresses, address.u));
  glSamplerParameteri(name, GL_TEXTURE_WRAP_T, look_up(gl_addresses, address.v));
  return name;
}

void set_scissor(const std::optional<Rect>& rect) {
  enable(GL_SCISSOR_TEST, rect.has_value());
  if (rect) glScissor(rect->x, rect->y, std::max(rect->width, 0), std::max(rect->height, 0));
}

// Mesa ignores a call that changes nothing.
void set_state(const State& state, bool target_has_alpha) {
  enable(GL_DEPTH_TEST, state.depth_test != Compare::always || state.depth_write);
  glDepthFunc(look_up(gl_compares, state.depth_test));
  glDepthMask(state.depth_write);
  const ColorMask mask = state.color_mask;
  glColorMask(mask.r, mask.g, mask.b, mask.a || !target_has_alpha);
  const Blend alpha = mask.a ? alpha_blend(state) : state.blend;
  enable(GL_BLEND, state.blend != blend::off || alpha != blend::off);
  glBlendFuncSeparate(look_up(gl_factors, state.blend.source),
                      look_up(gl_factors, state.blend.destination),
                      look_up(gl_factors, alpha.source), look_up(gl_factors, alpha.destination));
  enable(GL_CULL_FACE, state.cull != Cull::none);
  glCullFace(state.cull == Cull::clockwise ? GL_FRONT : GL_BACK);
  set_scissor(state.scissor);
}

void clear_target(const Clear& clear) {
  const auto share = [](std::uint8_t level) { return static_cast<float>(level) / 255; };
  const Rgba8 color = clear.color.value_or(opaque_black);
  glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
  glDepthMask(GL_TRUE);
  set_scissor(clear.rect);
  glClearColor(share(color.r), share(color.g), share(color.b), share(color.a));
  glClearDepthf(clear.depth.value_or(0));
  glClear((clear.color ? GL_COLOR_BUFFER_BIT : 0) | (clear.depth ? GL_DEPTH_BUFFER_BIT : 0));
}

struct Binding {
  GLuint texture = 0;
  GLuint sampler = 0;

  void bind(GLuint unit) const {
    if (texture == 0) return;
    glBindTextureUnit(unit, texture);
    glBindSampler(unit, sampler);
  }
};

}  // namespace

class LlvmpipeDrawing::Recording {
 public:
  Recording(const Frame& frame, int threads)
      : size(frame.size()), context_(threads), batches_(batch(frame)) {
    create_target(size, batches_);
    upload_geometry(batches_);
    for (const auto& step : batches_.steps) {
      std::visit([this](const auto& kind) { record(kind); }, step);
    }
  }

  Size size;
  std::vector<std::function<void()>> calls;

 private:
  void record(const Clear& clear) {
    calls.emplace_back([&clear] { clear_target(clear); });
  }

  void record(const Batch& batch) {
    if (batch.count == 0) return;
    const State& state = batch.state;
    const auto indices = std::span(batches_.indices).subspan(batch.first, batch.count);
    const auto is_jump = [](std::uint32_t a, std::uint32_t b) { return b != a + 1; };
    calls.emplace_back([&, start = indices.front(), program = programs_.for_state(state),
                        in_order = std::ranges::adjacent_find(indices, is_jump) == indices.end(),
                        first = binding(state),
                        second = state.stage2 ? binding(*state.stage2) : Binding{}] {
      glUseProgram(program);
      first.bind(0);
      second.bind(1);
      set_state(state, batches_.uses_alpha);
      const GLenum mode = look_up(gl_primitives, batch.primitive);
      const auto count = static_cast<GLsizei>(batch.count);
      if (in_order) {
        glDrawArrays(mode, static_cast<GLint>(start), count);
      } else {
        glDrawElements(mode, count, GL_UNSIGNED_INT, offset(batch.first * sizeof(GLuint)));
      }
    });
  }

  // `stage` is a State or a Stage2.
  Binding binding(const auto& stage) {
    if (!stage.texture) return {};
    GLuint& texture = textures_[stage.texture.get()];
    if (texture == 0) texture = upload_texture(*stage.texture);
    GLuint& sampler = samplers_[{stage.filter, stage.address.u, stage.address.v}];
    if (sampler == 0) sampler = create_sampler(stage.filter, stage.address);
    return {texture, sampler};
  }

  Context context_;
  Batches batches_;
  Programs programs_;
  std::map<const Texture*, GLuint> textures_;
  std::map<std::tuple<Filter, Address, Address>, GLuint> samplers_;
};

LlvmpipeDrawing::LlvmpipeDrawing(const Frame& frame, int threads)
    : recording_(std::make_unique<Recording>(frame, threads)) {}

LlvmpipeDrawing::~LlvmpipeDrawing() = default;

void LlvmpipeDrawing::draw() {
  for (const auto& call : recording_->calls) call();
  glFinish();
}

Image LlvmpipeDrawing::read() const {
  auto image = Image::uninitialized(recording_->size);
  glReadPixels(0, 0, image.width(), image.height(), GL_RGBA, GL_UNSIGNED_BYTE,
               image.pixels().data());
  return image;
}

}  // namespace touchstone::bench
