// Gives a program its uniform blocks and textures by their binding numbers, since a user's shader
// may call them anything.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <memory>
#include <span>

#include "touchstone/program.hpp"

namespace touchstone::looks {

using BlockBytes = std::span<const std::byte>;

template <typename Block>
BlockBytes bytes_of_block(const Block& block) {
  return std::as_bytes(std::span(&block, 1));
}

/// For an Attribute: the bytes of `elements`, from `offset` on.
template <typename Element>
Buffer<std::uint8_t> bytes_from(const Buffer<Element>& elements, std::size_t offset = 0) {
  const std::span all(reinterpret_cast<const std::uint8_t*>(elements.data()),
                      elements.span().size_bytes());
  return {std::make_shared<Buffer<Element>>(elements), all.subspan(std::min(offset, all.size()))};
}

class Binder {
 public:
  /// Lets go of what the frame before did not use.
  void next_frame();

  /// Both lists are in order of binding. A texture that the program reads but is not given is
  /// blank, and one that it declares as an array is that array's only layer.
  BoundProgram bind(const ProgramRef& program, std::initializer_list<BlockBytes> blocks,
                    std::span<const SampledTexture> textures = {});

 private:
  TextureRef as_array(const TextureRef& texture);

  std::map<TextureRef, TextureRef> arrays_;
  std::map<TextureRef, TextureRef> earlier_arrays_;
};

}  // namespace touchstone::looks
