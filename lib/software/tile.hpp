// The part of the target that one thread draws at a time.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/box.hpp"
#include "software/attachments.hpp"

namespace touchstone::software {

/// Lanes in the widest vector of any SIMD target.
inline constexpr int widest_vector = 16;

inline constexpr int tile_width = 128;
inline constexpr int tile_height = 64;

/// Each row starts with a margin, so that a vector may hang over the end of the row above.
inline constexpr int tile_margin = widest_vector;
inline constexpr int tile_pitch = tile_margin + tile_width;
/// Rejected fragments are written here, in the first margin, to save a branch.
inline constexpr int spare_pixel = 0;

struct DepthRange {
  float least = 0;
  float greatest = 1;
};

struct Tile {
  // One word of one sample. The two spare rows keep a pixel's words in different cache sets.
  struct alignas(64) Plane : std::array<std::int32_t, std::size_t{tile_pitch} * (tile_height + 2)> {
  };

  /// The planes of an attachment: all words of one sample, and then those of the next.
  struct Planes {
    Plane* first = nullptr;  ///< Null if the pass lacks it.
    TexelFormat format = TexelFormat::rgba8;
  };

  /// Makes room for the attachments of a pass. Nothing is then put off or changed.
  void arrange(const Attachments& pass);

  /// Has `paste` set all of `part`, but only once something needs those pixels. It must live until
  /// then.
  void put_off(const Paste& paste) {
    pastes[paste.attachment] = &paste;
    is_put_off[paste.attachment] = true;
  }

  /// Where the target's pixel (x, y) lies in each plane.
  [[nodiscard]] int index(int x, int y) const {
    return (y - box.top) * tile_pitch + tile_margin + (x - box.left);
  }

  // The first color target, the depth and the stencil value, where each needs just one plane.
  Plane color;
  Plane depth;  ///< The bits of floats from 0 to 1, which sort as integers do.
  Plane stencil;
  std::vector<Plane> others;
  std::array<Planes, attachment_count> attachments;
  int samples = 1;
  Box box;

  Box part;  ///< Of the box: what the pass loads and stores.
  AttachmentSet is_put_off;
  std::array<const Paste*, attachment_count> pastes{};  ///< Those that are put off.
  AttachmentSet is_changed;
  DepthRange depths;  ///< Holds all those of `part`.
};

constexpr int tile_columns(Size target) { return (target.width + tile_width - 1) / tile_width; }
constexpr int tile_rows(Size target) { return (target.height + tile_height - 1) / tile_height; }

constexpr Box tile_box(Size target, int column, int row) {
  return clip_box(target, Rect{column * tile_width, row * tile_height, tile_width, tile_height});
}

}  // namespace touchstone::software
