// The look-ups of docs/reference/program-rules.md, one lane at a time.
#pragma once

#include "program/textures/texture_sampler.hpp"

namespace touchstone::specification {

/// Samples, gathers or fetches. It has the signature of the kernel that must equal it.
program::LookUpKernel look_up;

class PlainSampler final : public program::Sampler {
 public:
  PlainSampler(const BoundProgram& bound, const program::TargetWords& targets);

  void look_up(const program::LookUp& what, const program::LookUpLanes& lanes) override;

 private:
  BoundProgram bound_;
  std::vector<program::TextureView> views_;
};

}  // namespace touchstone::specification
