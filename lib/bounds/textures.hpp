// The texels that a GPU holds for a frame, and how far they may be from ours.
#pragma once

#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "bounds/deviation.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/profile.hpp"

namespace touchstone::bounds {

struct Texels {
  std::span<const Image> levels{};
  std::span<const Image> block_errors{};  ///< As block_errors() gives them.
};

/// Prepares each texture when it is first asked for. Any number of threads may use it at once.
class Textures {
 public:
  Textures(const Frame& frame, Profile profile, const TextureDeviation& deviation = {});

  /// `texture` is one of the frame's.
  [[nodiscard]] Texels texels_of(const Texture& texture) const;

 private:
  struct Prepared {
    std::once_flag once;
    std::vector<Image> levels;  ///< Empty if they are the texture's own.
    std::vector<Image> block_errors;
  };

  void prepare(const Texture& texture, Prepared& prepared) const;

  Profile profile_;
  TextureDeviation deviation_;
  mutable std::unordered_map<const Texture*, Prepared> prepared_;
};

}  // namespace touchstone::bounds
