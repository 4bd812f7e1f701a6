#include "llvmpipe/drawing.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "core/commands.hpp"
#include "llvmpipe/batches.hpp"
#include "llvmpipe/context.hpp"
#include "llvmpipe/gl.hpp"
#include "llvmpipe/shaders.hpp"
#include "llvmpipe/state.hpp"

namespace touchstone::bench {
namespace {

// OpenGL takes offsets into buffers as pointers.
const void* offset(std::size_t bytes) {
  return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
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
    glVertexAttribPointer(index, count, type, type != GL_FLOAT, sizeof(GlVertex), offset(start));
  };
  attribute(0, 4, GL_FLOAT, offsetof(GlVertex, position));
  attribute(1, 4, GL_UNSIGNED_BYTE, offsetof(GlVertex, color));
  attribute(2, 4, GL_UNSIGNED_BYTE, offsetof(GlVertex, specular));
  attribute(3, 2, GL_FLOAT, offsetof(GlVertex, uv));
  attribute(4, 2, GL_FLOAT, offsetof(GlVertex, uv2));
}

GLuint create_texture(const Texture& texture, GLenum format) {
  GLuint name = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &name);
  glTextureStorage2D(name, texture.level_count(), format, texture.size().width,
                     texture.size().height);
  for (GLint index = 0; const Image& level : texture.levels()) {
    glTextureSubImage2D(name, index++, 0, 0, level.width(), level.height(), GL_RGBA,
                        GL_UNSIGNED_BYTE, level.pixels().data());
  }
  return name;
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

// Row 0 is our top row, so nothing is flipped and the fill rules agree.
class LlvmpipeDrawing::Recording {
 public:
  Recording(const Frame& frame, const PeerOptions& options)
      : size(frame.size()), context_(options), batches_(batch(frame, !options.as_engine)) {
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glDisable(GL_DITHER);
    if (batches_.needs_depth_clamp) glEnable(GL_DEPTH_CLAMP);
    upload_geometry(batches_);
    for (const auto& step : batches_.steps) {
      std::visit([this](const auto& kind) { record(kind); }, step);
    }
    picture = texture(frame.main_pass().color);
  }

  Size size;
  GLuint picture = 0;
  std::vector<std::function<void()>> calls;

 private:
  void record(const RenderPass& pass) {
    pass_ = pass;
    const Size own = first_target(pass)->size();
    if (!pass_.depth) pass_.depth = Texture::depth_target(own);
    calls.emplace_back([own, framebuffer = attach(pass_)] {
      glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
      glViewport(0, 0, own.width, own.height);
    });
    start(pass_);
    stale_mips_.insert(pass.color);
  }

  void record(const Clear& clear) {
    calls.emplace_back([&clear] { clear_targets(clear); });
  }

  void record(const Copy& copy) {
    const bool is_depth = copy.source->kind() == TextureKind::depth_target;
    const TextureRef& target = is_depth ? pass_.depth : pass_.color;
    const CopiedPixels pixels = copied_pixels(copy, target->size());
    if (pixels.box.empty()) return;
    calls.emplace_back([pixels, from = source(copy.source), to = texture(target)] {
      const Box& box = pixels.box;
      glCopyImageSubData(from, GL_TEXTURE_2D, 0, box.left + pixels.dx, box.top + pixels.dy, 0, to,
                         GL_TEXTURE_2D, 0, box.left, box.top, 0, box.width(), box.height(), 1);
    });
  }

  void record(const Batch& batch) {
    const State& state = batch.state;
    const auto indices = std::span(batches_.indices).subspan(batch.first, batch.count);
    const auto is_jump = [](std::uint32_t a, std::uint32_t b) { return b != a + 1; };
    calls.emplace_back([&, start = indices.front(), program = programs_.for_state(state),
                        in_order = std::ranges::adjacent_find(indices, is_jump) == indices.end(),
                        resolved = ResolvedState(state, true), first = binding(state),
                        second = state.stage2 ? binding(*state.stage2) : Binding{}] {
      glUseProgram(program);
      first.bind(0);
      second.bind(1);
      const GLenum mode = set_state(batch, resolved, batches_.uses_alpha);
      const auto count = static_cast<GLsizei>(batch.count);
      if (in_order) {
        glDrawArrays(mode, static_cast<GLint>(start), count);
      } else {
        glDrawElements(mode, count, GL_UNSIGNED_INT, offset(batch.first * sizeof(GLuint)));
      }
    });
  }

  GLuint texture(const TextureRef& of) {
    GLenum format = of->is_target() && !batches_.uses_alpha ? GL_RGB8 : GL_RGBA8;
    if (of->kind() == TextureKind::depth_target) {
      format = batches_.uses_stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    }
    GLuint& name = textures_[of];
    if (name == 0) name = create_texture(*of, format);
    return name;
  }

  GLuint attach(const RenderPass& pass) {
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    if (pass.color) glNamedFramebufferTexture(name, GL_COLOR_ATTACHMENT0, texture(pass.color), 0);
    if (pass.depth && (batches_.uses_depth || batches_.uses_stencil || !pass.color)) {
      glNamedFramebufferTexture(
          name, batches_.uses_stencil ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT,
          texture(pass.depth), 0);
    }
    return name;
  }

  // Clears those of the bound targets that the frame has not used yet.
  void start(const RenderPass& pass) {
    Clear fresh;
    if (pass.color && started_.insert(pass.color).second) fresh.color = opaque_black;
    if (pass.depth && started_.insert(pass.depth).second) fresh = {fresh.color, 0.0F, {}, 0};
    calls.emplace_back([fresh] { clear_targets(fresh); });
  }

  // Makes a texture ready to be read.
  GLuint source(const TextureRef& of) {
    const GLuint name = texture(of);
    if (of->is_target() && !started_.contains(of)) {
      const RenderPass present = pass_;
      record(of->kind() == TextureKind::depth_target ? RenderPass{.depth = of}
                                                     : RenderPass{.color = of});
      record(present);
    }
    if (stale_mips_.erase(of) != 0 && of->level_count() > 1) {
      calls.emplace_back([name] { glGenerateTextureMipmap(name); });
    }
    return name;
  }

  // `stage` is a State or a Stage2.
  Binding binding(const auto& stage) {
    if (!stage.texture) return {};
    const Sampling wanted{stage.filter, stage.address, stage.border};
    auto found = std::ranges::find(samplers_, wanted, &std::pair<Sampling, GLuint>::first);
    if (found == samplers_.end()) found = samplers_.emplace(found, wanted, create_sampler(wanted));
    return {source(stage.texture), found->second};
  }

  Context context_;
  Batches batches_;
  Programs programs_;
  std::map<TextureRef, GLuint> textures_;
  std::vector<std::pair<Sampling, GLuint>> samplers_;
  RenderPass pass_;
  std::set<TextureRef> started_;
  std::set<TextureRef> stale_mips_;
};

LlvmpipeDrawing::LlvmpipeDrawing(const Frame& frame, const PeerOptions& options)
    : recording_(std::make_unique<Recording>(frame, options)) {}

LlvmpipeDrawing::~LlvmpipeDrawing() = default;

void LlvmpipeDrawing::draw() {
  for (const auto& call : recording_->calls) call();
  glFinish();
}

Image LlvmpipeDrawing::read() const {
  auto image = Image::uninitialized(recording_->size);
  glGetTextureImage(recording_->picture, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                    static_cast<GLsizei>(image.pixels().size_bytes()), image.pixels().data());
  return image;
}

}  // namespace touchstone::bench
