#include "looks/binder.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>
#include <vector>

#include "program/program.hpp"

namespace touchstone::looks {
namespace {

const TextureRef& blank(const program::Resource& resource, const program::LookUp& look_up) {
  static const TextureRef white = Texture::create(Image({1, 1}, opaque_white));
  static const TextureRef cube = Texture::stack(TextureShape::cube, {std::vector(6, white)});
  static const TextureRef depth = Texture::from_texels({{TexelFormat::depth32f, {1, 1}, {0U}}});
  if (resource.shape == program::Dimension::cube) return cube;
  const bool compares = (look_up.arguments >> static_cast<int>(program::Argument::reference)) & 1;
  return compares ? depth : white;
}

}  // namespace

void Binder::next_frame() { earlier_arrays_ = std::exchange(arrays_, {}); }

BoundProgram Binder::bind(const ProgramRef& program, std::initializer_list<BlockBytes> blocks,
                          std::span<const SampledTexture> textures) {
  const program::Interface& interface = program->interface;
  std::vector<std::uint32_t> words(interface.uniform_words);
  for (const program::UniformBlock& block : interface.blocks) {
    const BlockBytes given = std::data(blocks)[block.binding.value().binding];
    std::memcpy(words.data() + block.first, given.data(),
                std::min(given.size(), block.words * sizeof(std::uint32_t)));
  }
  std::vector<SampledTexture> bound(interface.resources.size());
  for (const program::LookUp& look_up : program->schedule.look_ups) {
    const program::Resource& resource = interface.resources[look_up.texture];
    SampledTexture& each = bound[look_up.texture];
    if (each.texture) continue;
    each = textures[resource.binding.binding];
    if (!each.texture) each.texture = blank(resource, look_up);
    if (resource.layered) each.texture = as_array(each.texture);
  }
  return {program, std::move(words), std::move(bound)};
}

TextureRef Binder::as_array(const TextureRef& texture) {
  TextureRef& array = arrays_[texture];
  if (!array) array = earlier_arrays_[texture];
  if (array) return array;
  TextureParts parts{{texture}};
  for (std::size_t level = 1; level < texture->levels().size(); ++level) {
    parts.push_back({Texture::create(texture->levels()[level], Mips::none)});
  }
  return array = Texture::stack(TextureShape::array, std::move(parts));
}

}  // namespace touchstone::looks
