// Describes what a program took and gave for one fragment.
#pragma once

#include "software/block.hpp"
#include "touchstone/history.hpp"

namespace touchstone::software {

/// It stands in for a shader's sampler while it lives, and notes the look-ups of one pixel.
class RunRecorder final : public program::Sampler {
 public:
  /// Nothing but the pixel's fragment, and any helpers that it needs, may be in the block.
  RunRecorder(Shader& shader, PixelPosition pixel);
  RunRecorder(const RunRecorder&) = delete;
  ~RunRecorder() override { shader_.sampler = &shader_.textures; }

  void look_up(const program::LookUp& what, const program::LookUpLanes& lanes) override;

  /// These two are for after the block has run.
  [[nodiscard]] ProgramRun describe(Block& block);
  /// Output 0, as the nearest bytes.
  [[nodiscard]] Rgba8 color(const Block& block) const;

 private:
  Shader& shader_;
  std::size_t lane_;
  ProgramRun run_;
};

/// The channels of a texel, as numbers.
std::array<double, 4> channel_values(TexelFormat format, const std::array<program::Word, 4>& texel);
/// Each kept from 0 to 1.
Rgba8 nearest_bytes(const std::array<double, 4>& channels);

}  // namespace touchstone::software
