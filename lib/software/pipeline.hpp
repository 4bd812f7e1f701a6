// A draw's state, resolved into what the kernels read.
#pragma once

#include <array>
#include <cstdint>

#include "core/box.hpp"
#include "software/prepared_texture.hpp"
#include "touchstone/frame.hpp"

namespace touchstone::software {

/// Any comparison of two integers from 0 to 2^30, as one addition and one signed compare.
struct Comparison {
  explicit Comparison(Compare compare = Compare::always);

  [[nodiscard]] bool passes(std::int32_t value, std::int32_t other) const {
    return static_cast<std::int32_t>(static_cast<std::uint32_t>(value - other) + bias) < limit;
  }

  std::uint32_t bias = 0;
  std::int32_t limit = 0;
};

/// The blends that have a kernel of their own.
enum class BlendKind : std::uint8_t { off, add, premultiplied, alpha, add_alpha, general };

/// In the order of BlendKind.
inline constexpr std::array<Blend, 5> specialized_blends{
    blend::off, blend::add, blend::premultiplied, blend::alpha, blend::add_alpha};

struct Sampler {
  PreparedTexture* texture = nullptr;  ///< Null if the stage is not used.
  Filter filter = Filter::bilinear;
  Addressing address{};
};

/// It refers to the command that it was made from.
struct Pipeline {
  Pipeline(const Draw& draw, Size target, TextureCache& textures);
  Pipeline(const Clear& command, Size target);

  /// Whether a draw with these properties can share a batch with this pipeline's.
  [[nodiscard]] bool serves(const State* other, bool other_is_thin) const {
    return state != nullptr && other != nullptr && thin == other_is_thin &&
           (state == other || *state == *other);
  }

  const State* state = nullptr;  ///< Null for a clear.
  const Clear* clear = nullptr;
  Box clip;
  bool thin = false;  ///< Points or lines.
  /// Whether every stage must run, and leave its result in the workspace, though a fragment fails.
  bool observed = false;
  std::array<Sampler, 2> samplers{};
  Comparison depth_test{};
  Comparison alpha_test{};
  /// 1 if a pixel keeps only the fragment of greatest depth, -1 if only that of least, else 0.
  int winning_depth = 0;
  BlendKind blend = BlendKind::off;
  std::int32_t write_mask = 0;  ///< The bits of an RGBA8 pixel that change.
};

}  // namespace touchstone::software
