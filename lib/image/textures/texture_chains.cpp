#include "image/textures/texture_chains.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/mips.hpp"
#include "image/blocks/blocks.hpp"
#include "image/samples.hpp"

namespace touchstone {
namespace {

bool fits(Size size, const ChainOptions& options) {
  return std::max(size.width, size.height) <= options.size_limit;
}

// Drops the levels that are too large. If all are, complete(last level) makes smaller ones.
template <typename Level, typename Complete>
std::vector<Level> within_limit(std::vector<Level> levels, const ChainOptions& options,
                                Complete complete) {
  if (!fits(levels.back().size(), options)) levels = complete(std::move(levels.back()));
  std::erase_if(levels, [&](const Level& level) { return !fits(level.size(), options); });
  return levels;
}

std::vector<Image> within_limit(std::vector<Image> levels, Mips mips, const ChainOptions& options) {
  return within_limit(std::move(levels), options,
                      [&](Image last) { return mip_chain(std::move(last), mips, options.pool); });
}

// A file's own chain. Its blocks are kept unless all their levels are too large.
StoredChain own_chain(const PictureSource& source, const ChainOptions& options) {
  StoredChain chain = source.chain();
  auto* blocks = std::get_if<BlockChain>(&chain);
  if (blocks == nullptr) return chain;
  while (!fits(blocks->size, options) && blocks->levels.size() > 1) {
    blocks->levels.erase(blocks->levels.begin());
    blocks->size = halved(blocks->size);
  }
  if (fits(blocks->size, options)) return chain;
  return decode_levels(*blocks, options.pool);
}

// The weighted mean of unit normals: its direction in RGB, and its length in alpha.
Rgba16 normal_mean(Rgba16 a, Rgba16 b, Rgba16 c, Rgba16 d) {
  constexpr double most = 65535;
  std::array<double, 3> sum{};
  const auto length_of = [](const std::array<double, 3>& v) {
    return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  };
  for (const Rgba16 texel : {a, b, c, d}) {
    // Each component is odd, so the length is never zero.
    const std::array normal{2 * texel.r - most, 2 * texel.g - most, 2 * texel.b - most};
    const double scale = texel.a / length_of(normal);
    for (int i = 0; i < 3; ++i) sum[i] += normal[i] * scale;
  }
  const double length = length_of(sum);
  const auto sample = [](double value) {
    return static_cast<std::uint16_t>(round_positive(value));
  };
  if (length < 1e-6) return {32768, 32768, 65535, 0};
  const auto direction = [&](int i) { return sample((sum[i] / length + 1) * (most / 2)); };
  return {direction(0), direction(1), direction(2), sample(length / 4)};
}

// Gives normals their whole length, and their z if the file held only x and y.
Image16 unit_normals(Image16 normals, bool without_z) {
  for (Rgba16& normal : normals.pixels()) {
    normal.a = 65535;
    if (!without_z) continue;
    const double x = normal.r / 32767.5 - 1;
    const double y = normal.g / 32767.5 - 1;
    const double z = std::sqrt(std::max(1 - x * x - y * y, 0.0));
    normal.b = static_cast<std::uint16_t>(round_positive((z + 1) * 32767.5));
  }
  return normals;
}

// Two neighbors along an axis, and the second one's share in 256ths.
struct Taps {
  int first;
  int second;
  int share;
};

Taps taps_for(int position, int stretched_side, int side) {
  const std::int64_t center = (2 * position + 1) * std::int64_t{128} * side / stretched_side;
  const int place = std::max(static_cast<int>(center) - 128, 0);
  return {place / 256, std::min(place / 256 + 1, side - 1), place % 256};
}

// Copies a channel, bilinearly if the sizes differ.
void copy_channel(const Image& source, std::uint8_t Rgba8::*from, Image& target,
                  std::uint8_t Rgba8::*to) {
  std::vector<Taps> columns(target.width());
  for (int x = 0; x < target.width(); ++x) columns[x] = taps_for(x, target.width(), source.width());
  for (int y = 0; y < target.height(); ++y) {
    const Taps rows = taps_for(y, target.height(), source.height());
    const auto across = [&](int row, Taps taps) {
      return source.at(taps.first, row).*from * (256 - taps.share) +
             source.at(taps.second, row).*from * taps.share;
    };
    for (int x = 0; x < target.width(); ++x) {
      const int sum = across(rows.first, columns[x]) * (256 - rows.share) +
                      across(rows.second, columns[x]) * rows.share;
      target.at(x, y).*to = static_cast<std::uint8_t>((sum + 32768) >> 16);
    }
  }
}

Image pack_channels(const MaterialSources& sources) {
  Image packed(material_size(sources), {255, 255, 0, 255});
  const PictureSource* decoded = nullptr;
  Image picture;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (sources[i].source == nullptr) continue;
    if (std::exchange(decoded, sources[i].source) != sources[i].source) {
      picture = to_8_bits(sources[i].source->picture());
    }
    copy_channel(picture, sources[i].channel, packed, packed_material(nullptr)[i].channel);
  }
  return packed;
}

}  // namespace

Chain color_chain(const PictureSource& source, std::optional<Mips> mips, Mips otherwise,
                  const ChainOptions& options) {
  const bool alone = mips == Mips::none;
  std::vector<Image> levels;
  if (source.chain_length() && (alone || !mips)) {
    StoredChain own = own_chain(source, options);
    if (auto* blocks = std::get_if<BlockChain>(&own)) {
      if (alone) blocks->levels.resize(1);
      return std::move(*blocks);
    }
    levels = std::get<std::vector<Image>>(std::move(own));
  } else {
    levels = mip_chain(to_8_bits(source.picture()), mips.value_or(otherwise), options.pool);
  }
  levels = within_limit(std::move(levels), otherwise, options);
  if (alone) levels.resize(1);
  return levels;
}

Chain normal_chain(const PictureSource& source, const ChainOptions& options) {
  const bool without_z = source.block_format() == BlockFormat::bc5;
  const auto complete = [&](Image16 top) {
    return reductions(
        std::move(top), [](auto... texels) { return normal_mean(texels...); }, options.pool);
  };
  std::vector<Image16> levels;
  if (source.chain_length()) {
    StoredChain own = own_chain(source, options);
    if (auto* blocks = std::get_if<BlockChain>(&own)) return std::move(*blocks);
    for (const Image& level : std::get<std::vector<Image>>(own)) {
      levels.push_back(unit_normals(widened(level), without_z));
    }
  } else {
    levels = complete(unit_normals(to_16_bits(source.picture()), without_z));
  }
  return within_limit(std::move(levels), options, complete);
}

Size material_size(const MaterialSources& sources) {
  Size size;
  for (const ChannelSource& channel : sources) {
    if (channel.source == nullptr) continue;
    size.width = std::max(size.width, channel.source->size().width);
    size.height = std::max(size.height, channel.source->size().height);
  }
  return size;
}

Chain material_chain(const MaterialSources& sources, const ChainOptions& options) {
  if (sources != packed_material(sources[0].source)) {
    return within_limit(mip_chain(pack_channels(sources), Mips::box, options.pool), Mips::box,
                        options);
  }
  Chain chain = color_chain(*sources[0].source, std::nullopt, Mips::box, options);
  if (auto* levels = std::get_if<std::vector<Image>>(&chain)) {
    for (Image& level : *levels) {
      for (Rgba8& texel : level.pixels()) texel.a = 255;
    }
  }
  return chain;
}

void copy_normal_lengths(const Chain& normals, Chain& material) {
  const auto* sources = std::get_if<std::vector<Image16>>(&normals);
  auto* levels = std::get_if<std::vector<Image>>(&material);
  if (sources == nullptr || levels == nullptr) return;
  auto source = sources->begin();
  for (Image& level : *levels) {
    while (source + 1 != sources->end() && source->size().area() > level.size().area()) ++source;
    for (int y = 0; y < level.height(); ++y) {
      const std::span<const Rgba16> row = source->row(y * source->height() / level.height());
      for (int x = 0; x < level.width(); ++x) {
        level.at(x, y).a = narrowed(row[x * source->width() / level.width()].a);
      }
    }
  }
}

}  // namespace touchstone
