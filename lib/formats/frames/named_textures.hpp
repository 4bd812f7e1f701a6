// A frame file's textures and targets, by name.
#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/frames/stored_arrays.hpp"
#include "touchstone/frame.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {

class NamedTextures {
 public:
  NamedTextures(const Field& root, const TextureOptions& options, StoredArrays& stored,
                std::vector<std::string>& warnings);

  [[nodiscard]] const RenderPass& main_pass() const { return main_pass_; }
  TextureRef operator()(const Field& name) const;

 private:
  TextureRef main_target(const Field& root, std::string_view name, TextureRef usual);
  TextureRef read_texels(const Field& field, StoredArrays& stored);
  [[nodiscard]] TextureRef read_stack(const Field& field) const;

  std::vector<std::string_view> names_;
  std::unordered_map<std::string_view, TextureRef> textures_;
  RenderPass main_pass_;
  std::uint64_t texel_bytes_ = 0;  // Of those that are given as texels.
};

}  // namespace touchstone
