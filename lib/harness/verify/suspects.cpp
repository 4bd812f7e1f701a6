// Tries the mistakes that renderers commonly make against a shot that has failed.
#include <algorithm>
#include <atomic>
#include <cmath>
#include <unordered_map>

#include "core/frame_access.hpp"
#include "core/portable_math.hpp"
#include "harness/verify/findings.hpp"

namespace touchstone::bounds {
namespace {

// A suspect must account for all but this share of the stray pixels.
constexpr std::uint64_t unexplained_share = 50;

// A transfer function on levels, rounded each way.
struct Curve {
  using Table = std::array<std::uint8_t, 256>;

  explicit Curve(double (*function)(double)) {
    for (int level = 0; level < 256; ++level) {
      const double value = std::clamp(255 * function(level / 255.0), 0.0, 255.0);
      down[level] = static_cast<std::uint8_t>(std::floor(value + 1e-6));
      nearest[level] = static_cast<std::uint8_t>(std::round(value));
      up[level] = static_cast<std::uint8_t>(std::ceil(value - 1e-6));
    }
  }

  Table down{};
  Table nearest{};
  Table up{};
};

void map_colors(std::span<Rgba8> pixels, const Curve::Table& table) {
  for (Rgba8& pixel : pixels) pixel = {table[pixel.r], table[pixel.g], table[pixel.b], pixel.a};
}

Image flipped(const Image& image) {
  Image result = Image::uninitialized(image.size());
  for (int y = 0; y < image.height(); ++y) {
    std::ranges::copy(image.row(image.height() - 1 - y), result.row(y).begin());
  }
  return result;
}

Image with_red_and_blue_swapped(Image image) {
  for (Rgba8& pixel : image.pixels()) std::swap(pixel.r, pixel.b);
  return image;
}

// None if the frame has no texture.
std::optional<Frame> with_textures_mapped(const Frame& frame, const Curve& curve) {
  std::unordered_map<const Texture*, TextureRef> mapped;
  const auto replace = [&](TextureRef& texture) {
    if (!texture || texture->is_target()) return;
    TextureRef& twin = mapped[texture.get()];
    if (!twin) {
      std::vector<Image> levels(texture->levels().begin(), texture->levels().end());
      for (Image& level : levels) map_colors(level.pixels(), curve.nearest);
      twin = Texture::from_levels(std::move(levels), texture->blocks());
    }
    texture = twin;
  };
  Frame changed = with_changed_draws(frame, [&](Draw& draw) {
    replace(draw.state.texture);
    if (draw.state.stage2) replace(draw.state.stage2->texture);
  });
  return mapped.empty() ? std::nullopt : std::optional(changed);
}

class Trial {
 public:
  Trial(const Plan& plan, const Image& shot, TileWorkers& workers, std::uint64_t outside)
      : plan_(plan), shot_(shot), workers_(workers), allowed_(outside / unexplained_share) {}

  [[nodiscard]] bool fits_picture(const Image& changed) const { return fits(plan_, changed); }

  [[nodiscard]] bool fits_any(std::initializer_list<Deviation> deviations) const {
    return std::ranges::any_of(deviations, [&](const Deviation& deviation) {
      return fits(Plan(plan_.frame(), plan_.profile(), workers_.pool(), deviation), shot_);
    });
  }

  // The picture was encoded or decoded; or textures were decoded, and the picture perhaps encoded.
  [[nodiscard]] bool fits_srgb() const {
    const Curve encode(portable::srgb_encode);
    const Curve decode(portable::srgb_decode);
    if (fits(plan_, shot_, &encode) || fits(plan_, shot_, &decode)) return true;
    const std::optional<Frame> linear = with_textures_mapped(plan_.frame(), decode);
    if (!linear) return false;
    const Plan plan(*linear, plan_.profile(), workers_.pool());
    return fits(plan, shot_) || fits(plan, shot_, &encode);
  }

 private:
  // Gives up as soon as too many pixels are outside, so that a wrong suspect costs little.
  bool fits(const Plan& plan, const Image& shot, const Curve* curve = nullptr) const {
    std::atomic<std::uint64_t> outside = 0;
    workers_.for_each(plan.tile_count(), [&](std::size_t index, int, Tile& tile) {
      if (outside > allowed_) return;
      tile.place(plan.tile_box(index));
      plan.work_out(tile);
      if (curve != nullptr) {
        map_colors(tile.low, curve->down);
        map_colors(tile.high, curve->up);
      }
      TilePlane<Rgba8> samples{};
      copy_from_image(shot, tile.box, samples);
      WidthCounts widths{};
      outside += plan.kernel().compare(tile, plan.writes_alpha(), samples, widths);
    });
    return outside <= allowed_;
  }

  const Plan& plan_;
  const Image& shot_;
  TileWorkers& workers_;
  std::uint64_t allowed_;
};

}  // namespace

std::optional<Cause> find_cause(const Plan& plan, const Image& shot, TileWorkers& workers,
                                std::uint64_t outside) {
  const Trial trial(plan, shot, workers, outside);
  if (trial.fits_picture(flipped(shot))) return Cause::flipped_rows;
  if (trial.fits_picture(with_red_and_blue_swapped(shot))) return Cause::swapped_red_blue;
  // Flat shapes on whole pixels can fit several of these, so the commonest come first.
  if (trial.fits_any({{.fills_bottom = true}})) return Cause::fill_rule;
  if (trial.fits_any({{-0.5, -0.5},
                      {0.5, 0.5},
                      {-0.5, 0.5},
                      {0.5, -0.5},
                      {-0.5, 0},
                      {0.5, 0},
                      {0, -0.5},
                      {0, 0.5}})) {
    return Cause::half_pixel_shift;
  }
  if (trial.fits_any({{.fills_right = true}, {.fills_right = true, .fills_bottom = true}})) {
    return Cause::fill_rule;
  }
  if (trial.fits_srgb()) return Cause::srgb_conversion;
  return std::nullopt;
}

}  // namespace touchstone::bounds
