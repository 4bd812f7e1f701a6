#include "touchstone/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <utility>

#include "formats/json.hpp"
#include "harness/comparison.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

// One 8-bit level, in samples of each depth: 1 or 257.
template <typename Sample>
constexpr int level = std::numeric_limits<Sample>::max() / 255;

template <typename Sample>
Rgba16 widened(Rgba<Sample> pixel) {
  const auto widen = [](Sample sample) {
    return static_cast<std::uint16_t>(sample * (level<std::uint16_t> / level<Sample>));
  };
  return {widen(pixel.r), widen(pixel.g), widen(pixel.b), widen(pixel.a)};
}

template <typename Sample>
int distance(Rgba<Sample> a, Rgba<Sample> b) {
  return std::max(std::max(std::abs(a.r - b.r), std::abs(a.g - b.g)),
                  std::max(std::abs(a.b - b.b), std::abs(a.a - b.a)));
}

template <typename Sample>
Difference compare(const BasicImage<Rgba<Sample>>& expected, const BasicImage<Rgba<Sample>>& actual,
                   const Tolerance& tolerance) {
  if (tolerance.threshold < 0 || tolerance.threshold > 255) {
    throw Error(fmt::format("threshold: expected 0 to 255, found {}", tolerance.threshold));
  }
  Difference difference{expected.size(), actual.size(), tolerance};
  if (expected.size() != actual.size()) return difference;
  const int allowed = tolerance.threshold * level<Sample>;
  int largest = 0;
  for (int y = 0; y < expected.height(); ++y) {
    const auto wanted = expected.row(y);
    const auto found = actual.row(y);
    if (std::memcmp(wanted.data(), found.data(), wanted.size_bytes()) == 0) continue;
    for (int x = 0; x < expected.width(); ++x) {
      const int apart = distance(wanted[x], found[x]);
      difference.differing += apart > allowed ? 1 : 0;
      if (apart > largest) {
        largest = apart;
        difference.worst = {x, y, widened(wanted[x]), widened(found[x])};
      }
    }
  }
  difference.largest = (largest + level<Sample> - 1) / level<Sample>;
  return difference;
}

template <typename Sample>
Rgba8 dimmed(Rgba<Sample> pixel) {
  const auto gray =
      static_cast<std::uint8_t>((pixel.r + 2 * pixel.g + pixel.b) / (12 * level<Sample>));
  return {gray, gray, gray, 255};
}

template <typename Sample>
Image draw_differences(const BasicImage<Rgba<Sample>>& expected,
                       const BasicImage<Rgba<Sample>>& actual, int threshold) {
  const auto [narrow, wide] = std::minmax({expected.width(), actual.width()});
  const auto [low, high] = std::minmax({expected.height(), actual.height()});
  Image picture({wide, high}, failing_color);
  for (int y = 0; y < low; ++y) {
    for (int x = 0; x < narrow; ++x) {
      const int apart = distance(expected.at(x, y), actual.at(x, y));
      if (apart > threshold * level<Sample>) continue;
      picture.at(x, y) = apart == 0 ? dimmed(expected.at(x, y)) : tolerated_color;
    }
  }
  return picture;
}

bool has_8_bits(Rgba16 pixel) {
  return std::ranges::all_of(std::array{pixel.r, pixel.g, pixel.b, pixel.a},
                             [](int sample) { return sample % level<std::uint16_t> == 0; });
}

// The samples of a pixel's two values, in 8 bits if those hold them all.
struct PairSamples {
  int bits;
  Rgba<int> expected;
  Rgba<int> actual;
};

PairSamples samples_of(const PixelPair& pair) {
  const bool narrow = has_8_bits(pair.expected) && has_8_bits(pair.actual);
  const auto scale = [unit = narrow ? level<std::uint16_t> : 1](Rgba16 pixel) {
    return Rgba<int>{pixel.r / unit, pixel.g / unit, pixel.b / unit, pixel.a / unit};
  };
  return {narrow ? 8 : 16, scale(pair.expected), scale(pair.actual)};
}

std::string describe_count(const Difference& difference) {
  const Tolerance& tolerance = difference.tolerance;
  std::string text =
      fmt::format("{} of {} pixels {}", difference.differing, difference.expected_size.area(),
                  difference.differing == 1 ? "differs" : "differ");
  if (tolerance.threshold > 0) text += fmt::format(" by more than {}", tolerance.threshold);
  if (tolerance.max_pixels > 0) text += fmt::format(" ({} allowed)", tolerance.max_pixels);
  return text;
}

// Floats that differ only outside 0..1, or by less than 16 bits can show, are set one step apart,
// so that an exact comparison of two depth buffers is exact.
void reveal_float_differences(const Picture& expected, Picture& actual) {
  if (expected.floats.empty() || actual.floats.size() != expected.floats.size()) return;
  const std::span<const Rgba16> before = std::get<Image16>(expected.samples).pixels();
  const std::span<Rgba16> after = std::get<Image16>(actual.samples).pixels();
  for (std::size_t i = 0; i < after.size(); ++i) {
    const bool same = std::memcmp(&expected.floats[i], &actual.floats[i], sizeof(Rgba<float>)) == 0;
    if (!same && before[i] == after[i]) after[i].r ^= 1U;
  }
}

}  // namespace

Difference diff(const Image& expected, const Image& actual, const Tolerance& tolerance) {
  return compare(expected, actual, tolerance);
}

Difference diff(const Image16& expected, const Image16& actual, const Tolerance& tolerance) {
  return compare(expected, actual, tolerance);
}

Image diff_picture(const Image& expected, const Image& actual, int threshold) {
  return draw_differences(expected, actual, threshold);
}

Image diff_picture(const Image16& expected, const Image16& actual, int threshold) {
  return draw_differences(expected, actual, threshold);
}

Difference diff_files(const std::filesystem::path& expected, const std::filesystem::path& actual,
                      const Tolerance& tolerance, const std::filesystem::path& picture) {
  const std::array files{expected, actual};
  for (const std::filesystem::path& file : files) {
    if (std::error_code ignored; equivalent(file, picture, ignored)) {
      throw Error(picture.string() + ": the picture of differences would replace one compared");
    }
  }
  std::vector<Picture> pictures = load_pictures(files);
  reveal_float_differences(pictures[0], pictures[1]);
  return std::visit(
      [&](const auto& found) {
        return at_common_depth(pictures[0], found, [&](const auto& a, const auto& b) {
          const Difference difference = diff(a, b, tolerance);
          if (!picture.empty()) save_image(picture, diff_picture(a, b, tolerance.threshold));
          return difference;
        });
      },
      pictures[1].samples);
}

std::string describe(const Difference& difference) {
  const auto [width, height] = difference.expected_size;
  if (difference.expected_size != difference.actual_size) {
    return fmt::format("the sizes differ: expected {}x{}, found {}x{}", width, height,
                       difference.actual_size.width, difference.actual_size.height);
  }
  if (!difference.worst) return fmt::format("all {}x{} pixels are the same", width, height);
  const PairSamples samples = samples_of(*difference.worst);
  return fmt::format("{}; the worst is ({}, {}), off by {}: expected {} but found {}{}",
                     describe_count(difference), difference.worst->x, difference.worst->y,
                     difference.largest, Json(samples.expected).text(), Json(samples.actual).text(),
                     samples.bits == 16 ? ", in 16 bits" : "");
}

std::string to_json(const Difference& difference) {
  Json worst;
  if (const auto& pair = difference.worst) {
    const PairSamples samples = samples_of(*pair);
    worst = Json::object({{"x", pair->x},
                          {"y", pair->y},
                          {"bits", samples.bits},
                          {"expected", samples.expected},
                          {"actual", samples.actual}});
  }
  return Json::object({{"passed", difference.passed()},
                       {"expected_size", difference.expected_size},
                       {"actual_size", difference.actual_size},
                       {"threshold", difference.tolerance.threshold},
                       {"max_pixels", difference.tolerance.max_pixels},
                       {"differing", difference.differing},
                       {"largest", difference.largest},
                       {"worst", worst}})
      .text();
}

}  // namespace touchstone
