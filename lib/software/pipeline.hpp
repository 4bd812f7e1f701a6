// A command, resolved into what the kernels read.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/commands.hpp"
#include "core/resolved_state.hpp"
#include "core/simd.hpp"
#include "software/attachments.hpp"
#include "software/texture_cache.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::software {

/// Any comparison of two integers from 0 to 2^30, as one addition and one signed compare.
struct Comparison {
  Comparison() = default;
  explicit Comparison(Compare compare);

  [[nodiscard]] bool passes(std::int32_t value, std::int32_t other) const {
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(value - other) + bias) < limit;
  }

  std::uint32_t bias = 0;
  std::int32_t limit = 0;
};

/// The blends that have a kernel of their own, in the order of presets<Blend>, and all others.
enum class BlendKind : std::uint8_t { off, add, premultiplied, alpha, add_alpha, general };

/// What a draw's primitives are, once strips and fans are taken apart.
enum class Figure : std::uint8_t { triangle, line, point };

constexpr Figure figure_of(Primitive primitive) {
  if (primitive == Primitive::points) return Figure::point;
  return primitive == Primitive::lines ? Figure::line : Figure::triangle;
}

/// How fragments are tested and written. All give the same bytes.
enum class BackEnd : std::uint8_t {
  general,   ///< Any state, step by step.
  fast,      ///< The alpha and depth tests, and blending.
  modulate,  ///< The same less the alpha test, for a color that is only texel times vertex color.
};

struct Sampler {
  PreparedTexture* texture = nullptr;  ///< Null if the stage is not used.
  ResolvedFilter filter{};
  Addressing address{};
};

/// A pass's commands, and where their textures are.
struct PassInputs {
  std::span<const Command> commands;
  const Attachments& attachments;
  SimdTarget simd;
  HeldTargets& targets;
  TextureCache& textures;
};

struct Shader;  // shader.hpp

/// It refers to the command that it was made from.
struct Pipeline {
  Pipeline(const Draw& draw, const PassInputs& pass);
  Pipeline(const Clear& command, const PassInputs& pass);
  Pipeline(const Copy& command, const PassInputs& pass);

  /// Whether the draw, or the other's, can share a batch with this pipeline's.
  [[nodiscard]] bool serves(const Draw& draw) const {
    return serves(draw.state, figure_of(draw.primitive), draw.program ? &draw.program : nullptr);
  }
  [[nodiscard]] bool serves(const Pipeline& other) const {
    // Another draw's uniforms are out of the cache by now, and seldom the same.
    return other.state != nullptr && program == other.program &&
           serves(*other.state, other.figure, other.program);
  }

  const State* state = nullptr;  ///< Null for a clear or a copy, which is its pastes.
  std::vector<Paste> pastes;

  Box clip;
  AttachmentSet changes;  ///< That it may write.

  // The rest is for a draw.
  AttachmentSet uses;                     ///< That it may read or write.
  const BoundProgram* program = nullptr;  ///< Null if it has none.
  std::shared_ptr<Shader> shader;         ///< Null if the fixed stages' own kernels draw it.
  Figure figure = Figure::triangle;
  bool needs_facing = false;
  BackEnd back_end = BackEnd::general;
  /// Whether every stage must run, and leave its result in the workspace, though a fragment fails.
  /// It needs the general back end.
  bool observed = false;
  BlendKind blend = BlendKind::off;
  /// How far its pixels' centers may lie from a primitive, in sixteenths.
  int radius = 0;
  Comparison depth_test{};
  Comparison alpha_test{};
  std::array<Comparison, 2> stencil_tests;  ///< For front faces, and back ones.
  ResolvedState resolved;
  std::array<Sampler, 2> samplers{};

 private:
  [[nodiscard]] bool serves(const State& other_state, Figure other_figure,
                            const BoundProgram* other_program) const {
    if (state == nullptr || figure != other_figure) return false;
    if (program != other_program && !(program && other_program && *program == *other_program)) {
      return false;
    }
    return state == &other_state || *state == other_state;
  }
};

}  // namespace touchstone::software
