// Makes the mip chain of a picture or map from its files.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "image/picture_source.hpp"

namespace touchstone {

class ThreadPool;

/// Texels of 8 bits; normals, with their mean length in alpha; or blocks.
using Chain = std::variant<std::vector<Image>, std::vector<Image16>, BlockChain>;

struct ChainOptions {
  int size_limit = max_side;  ///< Levels with a longer side are dropped.
  ThreadPool* pool = nullptr;
};

/// Uses `mips` if it is given, else the file's own chain, else `otherwise`.
Chain color_chain(const PictureSource& source, std::optional<Mips> mips, Mips otherwise,
                  const ChainOptions& options);

Chain normal_chain(const PictureSource& source, const ChainOptions& options);

/// Where one of a material map's three channels comes from.
struct ChannelSource {
  const PictureSource* source = nullptr;
  std::uint8_t Rgba8::*channel = &Rgba8::r;

  friend bool operator==(const ChannelSource&, const ChannelSource&) = default;
};

using MaterialSources = std::array<ChannelSource, 3>;

constexpr MaterialSources packed_material(const PictureSource* orm) {
  return {{{orm, &Rgba8::r}, {orm, &Rgba8::g}, {orm, &Rgba8::b}}};
}

/// The size of the map: the longest of its sources' sides.
Size material_size(const MaterialSources& sources);

/// Sources of other sizes are stretched. Alpha is 255, unless the chain is a file's own blocks.
Chain material_chain(const MaterialSources& sources, const ChainOptions& options);

/// Puts the mean length of the normals under each texel into the alpha of an uncompressed material.
void copy_normal_lengths(const Chain& normals, Chain& material);

}  // namespace touchstone
