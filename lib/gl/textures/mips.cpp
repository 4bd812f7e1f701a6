// Making a texture's levels from its base level. Each texel is what a linear filter reads at its
// center in the level above: where the sides are even, the mean of 2x2 texels.
#include "core/mips.hpp"

#include "core/portable_math.hpp"
#include "gl/context/context.hpp"
#include "gl/context/numbers.hpp"
#include "gl/pixels/codecs.hpp"
#include "gl/pixels/painting.hpp"
#include "gl/textures/texture.hpp"
#include "program/textures/texel_value.hpp"

namespace touchstone::gl {
namespace {

// One of the two texels along an axis that make one of the next level.
struct MipTap {
  int index;
  double weight;
};

std::array<MipTap, 2> taps(int index, int above_side, int side) {
  const double center = (index + 0.5) * above_side / side - 0.5;
  const int first = static_cast<int>(center);
  return {{{first, 1 - (center - first)}, {std::min(first + 1, above_side - 1), center - first}}};
}

// Layer `z` of the level of `size` after `above`, for the images that a draw cannot make.
PixelSource filtered_layer(TextureImage& above, Extent size, int z) {
  const TexelFormat format = above.format.texels();
  const PixelKind kind = has_color(above.format.kind()) ? PixelKind::color : PixelKind::depth;
  std::vector<std::pair<TexelRows, double>> layers;
  for (const MipTap& tap : taps(z, above.size.depth, size.depth)) {
    Layer& layer = above.layers[tap.index];
    if (tap.weight > 0) layers.emplace_back(layer.read(layer.whole()), tap.weight);
  }
  const int light_channels = format == TexelFormat::srgba8 ? 3 : 0;
  return {kind, size.plane(), [=, from = above.size](int y, std::span<Pixel> row) {
            std::ranges::fill(row, Pixel{});
            std::vector<Pixel> texels(from.width);
            for (const auto& [rows, layer_weight] : layers) {
              for (const MipTap& down : taps(y, from.height, size.height)) {
                decode_texels(format, rows.row(down.index), texels);
                for (Pixel& texel : texels) {
                  for (int i = 0; i < light_channels; ++i) {
                    texel[i] = program::srgb_light()[nearest_int(texel[i] * 255)];
                  }
                }
                for (int x = 0; x < size.width; ++x) {
                  for (const MipTap& across : taps(x, from.width, size.width)) {
                    const double weight = layer_weight * down.weight * across.weight;
                    for (int i = 0; i < 4; ++i) row[x][i] += weight * texels[across.index][i];
                  }
                }
              }
            }
            for (Pixel& texel : row) {
              for (int i = 0; i < light_channels; ++i) texel[i] = portable::srgb_encode(texel[i]);
            }
          }};
}

bool halves_exactly(int side) { return side % 2 == 0 || side == 1; }

// `level` comes after `above`.
void fill_layer(Context& c, TextureImage& above, TextureImage& level, int z) {
  const InternalFormat& format = above.format;
  Layer& source = above.layers[z];
  Layer& destination = level.layers[z];
  const bool is_plain =
      above.size.depth == level.size.depth && format.is_drawable() && has_color(format.kind());
  const bool is_even = halves_exactly(above.size.width) && halves_exactly(above.size.height);
  if (is_plain && format.texels() == TexelFormat::rgba8 && !source.is_target() &&
      source.is_as_stored() && is_even) {
    Image texels = Image::uninitialized(destination.size());
    update_box_level(source.texture()->levels()[0], texels, clip_box(texels.size()));
    destination.write(TexelBlock(TexelFormat::rgba8, std::move(texels)), {});
  } else if (is_plain) {
    // Where a side is odd, each driver weighs the texels in its own way, along both.
    copy_colors(c, source, destination,
                {edges_of(source.whole()), edges_of(destination.whole()),
                 clip_box(destination.size()), TexelFilter::linear, is_even ? 0.0F : 1.0F},
                Srgb::linear);
    // The fixed stages sample a chain only if none of its levels is a target.
    if (format.texels() == TexelFormat::rgba8 && !source.is_target()) {
      destination.write(destination.read(destination.whole(), PixelKind::color), {});
    }
  } else if (format.blocks != nullptr) {
    level.write(filtered_layer(above, level.size, z), {.z = z});
  } else {
    destination.write(filtered_layer(above, level.size, z), {});
  }
  if (above.size.depth == level.size.depth) destination.note_generated_from(source);
}

bool can_be_filtered(const Context& c, const InternalFormat& format) {
  const PixelKind kind = format.kind();
  if (format.blocks != nullptr && format.blocks->encode == nullptr) return false;
  if (c.is_es()) return kind == PixelKind::color && format.is_drawable();
  return kind == PixelKind::color || kind == PixelKind::depth;
}

}  // namespace

void generate_mips(Context& c, TextureObject& texture, int face) {
  const TextureTarget& target = texture.target;
  const int first = texture.base_level();
  const TextureImage* base = texture.image(face, first);
  if (base == nullptr || base->size.empty() || !target.has_mips()) return;
  if (!can_be_filtered(c, base->format)) return;
  for (int number = first + 1; number <= texture.last_level(face); ++number) {
    TextureImage& above = *texture.image(face, number - 1);
    const Extent size = target.next_level(above.size);
    const auto [x, y, z] = base->border;
    const TextureImage* old = texture.image(face, number);
    if (old == nullptr || old->size != size || &old->format != &base->format ||
        old->border.x != x) {
      const Extent whole{size.width + 2 * x, size.height + 2 * y, size.depth + 2 * z};
      texture.set_image(face, number,
                        std::make_unique<TextureImage>(target, base->format_name, base->format,
                                                       target.layered(whole), x));
    }
    for (int layer = 0; layer < size.depth; ++layer) {
      fill_layer(c, above, *texture.image(face, number), layer);
    }
  }
}

void glGenerateMipmap(Context& c, GLenum target) {
  const TextureTarget& kind = texture_target(c, target);
  require_enum(kind.has_mips(), target);
  TextureObject& texture = bound_texture(c, kind, c.active_texture);
  const int first = texture.base_level();
  require(kind.faces() == 1 || texture.has_chain(first, first), GL_INVALID_OPERATION,
          "the cube's faces differ");
  const TextureImage* base = texture.image(0, first);
  require(base == nullptr || can_be_filtered(c, base->format), GL_INVALID_OPERATION,
          "the format cannot be filtered into levels");
  for (int face = 0; face < kind.faces(); ++face) generate_mips(c, texture, face);
}

}  // namespace touchstone::gl
