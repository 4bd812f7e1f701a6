#include "gl/pixels/transfer.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "gl/context/chapter.hpp"
#include "gl/pixels/client_image.hpp"

namespace touchstone::gl {
namespace {

constexpr int max_map_size = 65536;
constexpr int map_count = GL_PIXEL_MAP_A_TO_A - GL_PIXEL_MAP_I_TO_I + 1;

struct PixelTransfer {
  bool map_color = false;
  bool map_stencil = false;
  GLint index_shift = 0;
  GLint index_offset = 0;
  Vec4 scale{1, 1, 1, 1};
  Vec4 bias{};
  float depth_scale = 1;
  float depth_bias = 0;

  [[nodiscard]] bool changes_colors() const {
    return map_color || scale != Vec4{1, 1, 1, 1} || bias != Vec4{};
  }
  [[nodiscard]] bool changes_depths() const { return depth_scale != 1 || depth_bias != 0; }
  [[nodiscard]] bool changes_stencil() const {
    return map_stencil || index_shift != 0 || index_offset != 0;
  }
};

struct PixelMaps {
  std::vector<std::vector<float>> maps{map_count, std::vector<float>{0}};
};

std::vector<float>& map_named(Context& c, GLenum name) {
  require_enum(name >= GL_PIXEL_MAP_I_TO_I && name <= GL_PIXEL_MAP_A_TO_A, name);
  return c.state<PixelMaps>().maps[name - GL_PIXEL_MAP_I_TO_I];
}

bool gives_indices(GLenum map) { return map <= GL_PIXEL_MAP_S_TO_S; }
bool takes_indices(GLenum map) { return map <= GL_PIXEL_MAP_I_TO_A; }

float& real_parameter(Context& c, GLenum name) {
  auto& transfer = c.state<PixelTransfer>();
  constexpr std::array<GLenum, 4> scales{GL_RED_SCALE, GL_GREEN_SCALE, GL_BLUE_SCALE,
                                         GL_ALPHA_SCALE};
  constexpr std::array<GLenum, 4> biases{GL_RED_BIAS, GL_GREEN_BIAS, GL_BLUE_BIAS, GL_ALPHA_BIAS};
  for (int i = 0; i < 4; ++i) {
    if (name == scales[i]) return transfer.scale[i];
    if (name == biases[i]) return transfer.bias[i];
  }
  require_enum(is_one_of(name, GL_DEPTH_SCALE, GL_DEPTH_BIAS), name);
  return name == GL_DEPTH_SCALE ? transfer.depth_scale : transfer.depth_bias;
}

template <GLenum name>
constexpr ValueRow real{name, [](Context& c) { return Values(real_parameter(c, name)); }};

template <GLenum name>
constexpr ValueRow map_size{name, [](Context& c) {
                              constexpr GLenum step =
                                  GL_PIXEL_MAP_I_TO_I_SIZE - GL_PIXEL_MAP_I_TO_I;
                              return Values(map_named(c, name - step).size());
                            }};

const Chapter transfer_chapter{{
    .values = {value<&PixelTransfer::map_color>(GL_MAP_COLOR),
               value<&PixelTransfer::map_stencil>(GL_MAP_STENCIL),
               value<&PixelTransfer::index_shift>(GL_INDEX_SHIFT),
               value<&PixelTransfer::index_offset>(GL_INDEX_OFFSET),
               real<GL_RED_SCALE>,
               real<GL_GREEN_SCALE>,
               real<GL_BLUE_SCALE>,
               real<GL_ALPHA_SCALE>,
               real<GL_DEPTH_SCALE>,
               real<GL_RED_BIAS>,
               real<GL_GREEN_BIAS>,
               real<GL_BLUE_BIAS>,
               real<GL_ALPHA_BIAS>,
               real<GL_DEPTH_BIAS>,
               map_size<GL_PIXEL_MAP_I_TO_I_SIZE>,
               map_size<GL_PIXEL_MAP_S_TO_S_SIZE>,
               map_size<GL_PIXEL_MAP_I_TO_R_SIZE>,
               map_size<GL_PIXEL_MAP_I_TO_G_SIZE>,
               map_size<GL_PIXEL_MAP_I_TO_B_SIZE>,
               map_size<GL_PIXEL_MAP_I_TO_A_SIZE>,
               map_size<GL_PIXEL_MAP_R_TO_R_SIZE>,
               map_size<GL_PIXEL_MAP_G_TO_G_SIZE>,
               map_size<GL_PIXEL_MAP_B_TO_B_SIZE>,
               map_size<GL_PIXEL_MAP_A_TO_A_SIZE>,
               constant<max_map_size>(GL_MAX_PIXEL_MAP_TABLE)},
    .groups = {saved<PixelTransfer>(GL_PIXEL_MODE_BIT)},
}};

double shifted(const PixelTransfer& transfer, double index) {
  return std::floor(std::ldexp(index, transfer.index_shift)) + transfer.index_offset;
}

double look_up(const std::vector<float>& map, double index) {
  return map[index_bits(index) & (map.size() - 1)];
}

void transfer_colors(Context& c, const PixelTransfer& transfer, std::span<Pixel> pixels) {
  for (int i = 0; i < 4; ++i) {
    for (Pixel& pixel : pixels) pixel[i] = pixel[i] * transfer.scale[i] + transfer.bias[i];
    if (!transfer.map_color) continue;
    const std::vector<float>& map = map_named(c, GL_PIXEL_MAP_R_TO_R + i);
    const auto last = static_cast<double>(map.size() - 1);
    for (Pixel& pixel : pixels) pixel[i] = map[nearest_int(clamp_unit(pixel[i]) * last)];
  }
}

void indices_to_colors(Context& c, const PixelTransfer& transfer, std::span<Pixel> pixels) {
  const std::vector<float>* maps = &map_named(c, GL_PIXEL_MAP_I_TO_R);
  for (Pixel& pixel : pixels) {
    const double index = shifted(transfer, pixel[0]);
    for (int i = 0; i < 4; ++i) pixel[i] = look_up(maps[i], index);
  }
}

std::size_t bytes_of(GLenum type) { return type == GL_UNSIGNED_SHORT ? 2 : 4; }

// A map's entries lie in memory as a row of pixels of one component does.
ClientFormat entry_format(Context& c, GLenum map, GLenum type) {
  return {c, static_cast<GLenum>(gives_indices(map) ? GL_COLOR_INDEX : GL_RED), type, {}};
}

}  // namespace

bool transfer_changes(Context& c, PixelKind kind) {
  const auto& transfer = c.state<PixelTransfer>();
  return kind == PixelKind::color_index ||
         (kind == PixelKind::color && transfer.changes_colors()) ||
         (has_depth(kind) && transfer.changes_depths()) ||
         (has_stencil(kind) && transfer.changes_stencil());
}

void transfer_pixels(Context& c, PixelKind kind, std::span<Pixel> pixels) {
  const auto& transfer = c.state<PixelTransfer>();
  if (kind == PixelKind::color_index) indices_to_colors(c, transfer, pixels);
  if (kind == PixelKind::color && transfer.changes_colors()) transfer_colors(c, transfer, pixels);
  if (has_depth(kind)) {
    for (Pixel& pixel : pixels) {
      double& depth = pixel[depth_channel];
      depth = clamp_unit(depth * transfer.depth_scale + transfer.depth_bias);
    }
  }
  if (has_stencil(kind) && transfer.changes_stencil()) {
    const std::vector<float>& map = map_named(c, GL_PIXEL_MAP_S_TO_S);
    for (Pixel& pixel : pixels) {
      const double value = shifted(transfer, pixel[stencil_channel]);
      pixel[stencil_channel] = transfer.map_stencil ? look_up(map, value) : value;
    }
  }
}

void glPixelTransfer(Context& c, GLenum pname, const Numbers& param) {
  auto& transfer = c.state<PixelTransfer>();
  if (pname == GL_MAP_COLOR) {
    transfer.map_color = param[0] != 0;
  } else if (pname == GL_MAP_STENCIL) {
    transfer.map_stencil = param[0] != 0;
  } else if (pname == GL_INDEX_SHIFT) {
    transfer.index_shift = param.integer();
  } else if (pname == GL_INDEX_OFFSET) {
    transfer.index_offset = param.integer();
  } else {
    real_parameter(c, pname) = param.real();
  }
}

void glPixelMap(Context& c, GLenum map, GLsizei mapsize, const Numbers& values) {
  std::vector<float>& kept = map_named(c, map);
  require(mapsize >= 1 && mapsize <= max_map_size, GL_INVALID_VALUE, "the size is out of range");
  require(!takes_indices(map) || std::has_single_bit(static_cast<unsigned>(mapsize)),
          GL_INVALID_VALUE, "the size is not a power of two");
  const std::byte* bytes =
      client_bytes(c, Direction::unpack, values.data, mapsize * bytes_of(values.type));
  if (bytes == nullptr) return;
  std::vector<Pixel> entries(mapsize);
  entry_format(c, map, values.type).decode(bytes, 0, entries);
  kept.clear();
  for (const Pixel& entry : entries) {
    kept.push_back(static_cast<float>(gives_indices(map) ? entry[0] : clamp_unit(entry[0])));
  }
}

void glGetPixelMap(Context& c, GLenum map, const Results& values) {
  std::vector<Pixel> entries;
  for (const float entry : map_named(c, map)) entries.push_back({entry});
  std::byte* bytes =
      client_bytes(c, Direction::pack, values.data, entries.size() * bytes_of(values.type));
  if (bytes != nullptr) entry_format(c, map, values.type).encode(entries, bytes, 0);
}

}  // namespace touchstone::gl
