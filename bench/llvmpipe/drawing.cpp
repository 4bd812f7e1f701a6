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
#include "llvmpipe/buffers.hpp"
#include "llvmpipe/context.hpp"
#include "llvmpipe/gl.hpp"
#include "llvmpipe/shaders.hpp"
#include "llvmpipe/state.hpp"
#include "llvmpipe/textures.hpp"
#include "program/program.hpp"

namespace touchstone::bench {
namespace {

struct Binding {
  GLuint texture = 0;
  GLuint sampler = 0;

  void bind(GLuint unit) const {
    if (texture == 0) return;
    glBindTextureUnit(unit, texture);
    glBindSampler(unit, sampler);
  }
};

// Whether the resource is a shadow sampler.
bool compares(const Program& program, std::size_t resource) {
  return std::ranges::any_of(program.code.look_ups, [&](const program::LookUp& each) {
    return each.texture == resource &&
           (each.arguments >> static_cast<int>(program::Argument::reference) & 1) != 0;
  });
}

std::string glsl_of(const BoundProgram& bound) {
  return bound ? trial::shader_source(name_of(*bound.program())).text : "";
}

}  // namespace

// Row 0 is our top row, so nothing is flipped and the fill rules agree.
class LlvmpipeDrawing::Recording {
 public:
  Recording(const Frame& frame, const PeerOptions& options)
      : size(frame.size()), context_(options), batches_(batch(frame, !options.as_engine)) {
    set_conventions();
    if (batches_.needs_depth_clamp) glEnable(GL_DEPTH_CLAMP);
    upload_geometry(batches_);
    for (const auto& step : batches_.steps) {
      std::visit([this](const auto& kind) { record(kind); }, step);
    }
    picture = texture(frame.main_pass().color);
  }

  Recording(const trial::Commands& commands, const PeerOptions& options)
      : size(commands.size()), context_(options) {
    set_conventions();
    glEnable(GL_PROGRAM_POINT_SIZE);
    for (const auto& command : commands.list) {
      const auto* draw = std::get_if<ProgramDraw>(&command);
      batches_.uses_alpha |= draw != nullptr && draw->state.color_mask.a;
    }
    // A pass has a depth buffer only if it needs one.
    const auto begin_pass = [&](const RenderPass& pass, auto next) {
      batches_.uses_depth = false;
      for (; next != commands.list.end() && !std::holds_alternative<RenderPass>(*next); ++next) {
        const auto* draw = std::get_if<ProgramDraw>(&*next);
        batches_.uses_depth |= draw != nullptr && ResolvedState(draw->state, true).uses_depth;
      }
      record(pass);
    };
    if (!std::holds_alternative<RenderPass>(commands.list.at(0))) {
      begin_pass(commands.main_pass, commands.list.begin());
    }
    for (auto next = commands.list.begin(); next != commands.list.end();) {
      auto begin = [&](const RenderPass& pass) { begin_pass(pass, next); };
      auto other = [&](const auto& command) { record(command); };
      std::visit(Overloaded<decltype(begin), decltype(other)>{begin, other}, *next++);
    }
    picture = texture(commands.main_pass.color);
  }

  Size size;
  GLuint picture = 0;
  std::vector<std::function<void()>> calls;

 private:
  static void set_conventions() {
    glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, GL_LOWER_LEFT);
    glDisable(GL_DITHER);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
  }

  void record(const RenderPass& pass) {
    pass_ = pass;
    const Size own = first_target(pass)->size();
    if (!pass_.depth)
      pass_.depth = Texture::target(own, TexelFormat::depth32f, pass.color->samples());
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
    if (copy.source->samples() > target->samples()) return record_resolve(copy.source, pixels);
    calls.emplace_back([pixels, from = source(copy.source), to = texture(target)] {
      const Box& box = pixels.box;
      glCopyImageSubData(from, GL_TEXTURE_2D, 0, box.left + pixels.dx, box.top + pixels.dy, 0, to,
                         GL_TEXTURE_2D, 0, box.left, box.top, 0, box.width(), box.height(), 1);
    });
  }

  void record_resolve(const TextureRef& samples, const CopiedPixels& pixels) {
    calls.emplace_back([pixels, from = attach({.color = samples}), to = attach(pass_)] {
      const auto [left, top, right, bottom] = pixels.box;
      glDisable(GL_SCISSOR_TEST);
      glBlitNamedFramebuffer(from, to, left + pixels.dx, top + pixels.dy, right + pixels.dx,
                             bottom + pixels.dy, left, top, right, bottom, GL_COLOR_BUFFER_BIT,
                             GL_NEAREST);
    });
  }

  void record_values(const BoundProgram& bound) {
    if (!bound) return;
    const Program& program = *bound.program();
    for (const program::UniformBlock& block : program.interface.blocks) {
      const auto words = bound.uniforms().span().subspan(block.first, block.words);
      calls.emplace_back(
          [index = block.binding.value().binding, buffer = create_buffer(std::as_bytes(words))] {
            glBindBufferBase(GL_UNIFORM_BUFFER, index, buffer);
          });
    }
    for (std::size_t i = 0; i < bound.textures().size(); ++i) {
      const auto& [of, sampling] = bound.textures()[i];
      const Binding unit{source(of), create_sampler(sampling)};
      if (compares(program, i)) {
        glSamplerParameteri(unit.sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
      }
      calls.emplace_back(
          [unit, index = program.interface.resources[i].binding.binding] { unit.bind(index); });
    }
  }

  void record(const ProgramDraw& draw) {
    record_values(draw.vertex);
    record_values(draw.fragment);
    calls.emplace_back(
        [&, resolved = ResolvedState(draw.state, true), layout = upload_geometry(draw),
         program = programs_.for_glsl(glsl_of(draw.vertex), glsl_of(draw.fragment))] {
          glUseProgram(program);
          glBindVertexArray(layout);
          const GLenum mode =
              set_state(draw.primitive, false, draw.state, resolved, batches_.uses_alpha);
          const auto instances = static_cast<GLsizei>(draw.instances);
          if (draw.indices) {
            glDrawElementsInstanced(mode, static_cast<GLsizei>(draw.indices->size()),
                                    GL_UNSIGNED_INT, nullptr, instances);
          } else {
            glDrawArraysInstanced(mode, 0, static_cast<GLsizei>(draw.vertex_count), instances);
          }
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
      const GLenum mode =
          set_state(batch.primitive, batch.back, state, resolved, batches_.uses_alpha);
      const auto count = static_cast<GLsizei>(batch.count);
      if (in_order) {
        glDrawArrays(mode, static_cast<GLint>(start), count);
      } else {
        glDrawElements(mode, count, GL_UNSIGNED_INT, offset(batch.first * sizeof(GLuint)));
      }
    });
  }

  GLuint texture(const TextureRef& of) {
    GLenum format = internal_format(of->format());
    if (format == GL_RGBA8 && of->is_target() && !batches_.uses_alpha) format = GL_RGB8;
    if (of->kind() == TextureKind::depth_target && batches_.uses_stencil)
      format = GL_DEPTH32F_STENCIL8;
    GLuint& name = textures_[of];
    if (name == 0) name = create_texture(*of, format);
    return name;
  }

  GLuint attach(const RenderPass& pass) {
    GLuint name = 0;
    glCreateFramebuffers(1, &name);
    std::vector<GLenum> outputs;
    for (GLenum i = 0; i <= pass.more_colors.size(); ++i) {
      const TextureRef& color = i == 0 ? pass.color : pass.more_colors[i - 1];
      outputs.push_back(color ? GL_COLOR_ATTACHMENT0 + i : GL_NONE);
      if (color) glNamedFramebufferTexture(name, outputs.back(), texture(color), 0);
    }
    glNamedFramebufferDrawBuffers(name, static_cast<GLsizei>(outputs.size()), outputs.data());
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
    started_.insert(pass.more_colors.begin(), pass.more_colors.end());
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
    const Sampling wanted = sampling_of(stage.filter, stage.address, stage.border);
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

LlvmpipeDrawing::LlvmpipeDrawing(const trial::Commands& commands, const PeerOptions& options)
    : recording_(std::make_unique<Recording>(commands, options)) {}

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
