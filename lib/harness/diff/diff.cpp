#include "touchstone/diff.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "formats/json/json.hpp"
#include "harness/diff/gaps.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

template <typename Sample>
struct ImageGaps {
  static constexpr int step = step_in<Sample>;

  [[nodiscard]] int at(int x, int y) const {
    return gap_between(expected.at(x, y), actual.at(x, y));
  }
  [[nodiscard]] bool row_is_same(int y) const {
    return std::memcmp(&expected.at(0, y), &actual.at(0, y), expected.row(y).size_bytes()) == 0;
  }

  const BasicImage<Rgba<Sample>>& expected;
  const BasicImage<Rgba<Sample>>& actual;
};

template <typename Sample>
Difference compare(const ImageGaps<Sample>& images, const Tolerance& tolerance,
                   const IgnoredRegions& ignored) {
  Difference difference = start_difference(images.expected.size(), images.actual.size(), tolerance);
  if (difference.expected_size != difference.actual_size) return difference;
  count_gaps(images, ignored, difference);
  if (std::optional<PixelPair>& worst = difference.worst) {
    worst->expected = in_16_bits(images.expected.at(worst->x, worst->y));
    worst->actual = in_16_bits(images.actual.at(worst->x, worst->y));
  }
  return difference;
}

bool has_8_bits(Rgba16 pixel) {
  return std::ranges::all_of(std::array{pixel.r, pixel.g, pixel.b, pixel.a},
                             [](int sample) { return sample % step_in<std::uint16_t> == 0; });
}

// The samples of a pixel's two values, in 8 bits if those hold them all.
struct PairSamples {
  int bits;
  Rgba<int> expected;
  Rgba<int> actual;
};

PairSamples samples_of(const PixelPair& pair) {
  const bool narrow = has_8_bits(pair.expected) && has_8_bits(pair.actual);
  const auto scale = [unit = narrow ? step_in<std::uint16_t> : 1](Rgba16 pixel) {
    return Rgba<int>{pixel.r / unit, pixel.g / unit, pixel.b / unit, pixel.a / unit};
  };
  return {narrow ? 8 : 16, scale(pair.expected), scale(pair.actual)};
}

std::string describe_count(const Difference& difference) {
  const Tolerance& tolerance = difference.tolerance;
  const std::uint64_t compared =
      difference.expected_size.area() + difference.later_pixels - difference.ignored;
  std::string text = fmt::format("{} of {} pixels {}", difference.differing, compared,
                                 difference.differing == 1 ? "differs" : "differ");
  if (tolerance.threshold > 0) text += fmt::format(" by more than {}", tolerance.threshold);
  if (tolerance.max_pixels > 0) text += fmt::format(" ({} allowed)", tolerance.max_pixels);
  return text;
}

// In few digits that tell it from its neighbors in the narrower type that holds it.
std::string describe_value(double value) {
  const auto narrow = static_cast<float>(value);
  return narrow == value ? fmt::format("{}", narrow) : fmt::format("{}", value);
}

std::string describe_worst(const Difference& difference, const PixelPair& worst) {
  std::string place = fmt::format("({}, {})", worst.x, worst.y);
  if (!difference.worst_part.empty()) place += " of " + difference.worst_part;
  if (const auto& sample = difference.worst_sample) {
    return fmt::format("{}, in the channel \"{}\": expected {} but found {}", place,
                       sample->channel, describe_value(sample->expected),
                       describe_value(sample->actual));
  }
  const PairSamples samples = samples_of(worst);
  return fmt::format("{}, off by {}: expected {} but found {}{}", place, difference.largest,
                     Json(samples.expected).text(), Json(samples.actual).text(),
                     samples.bits == 16 ? ", in 16 bits" : "");
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

Difference start_difference(Size expected, Size actual, const Tolerance& tolerance) {
  if (tolerance.threshold < 0 || tolerance.threshold > 255) {
    throw Error(fmt::format("threshold: expected 0 to 255, found {}", tolerance.threshold));
  }
  return {expected, actual, tolerance};
}

Difference diff(const Image& expected, const Image& actual, const Tolerance& tolerance,
                const IgnoredRegions& ignored) {
  return compare<std::uint8_t>({expected, actual}, tolerance, ignored);
}

Difference diff(const Image16& expected, const Image16& actual, const Tolerance& tolerance,
                const IgnoredRegions& ignored) {
  return compare<std::uint16_t>({expected, actual}, tolerance, ignored);
}

Image diff_picture(const Image& expected, const Image& actual, int threshold,
                   const IgnoredRegions& ignored) {
  const ImageGaps<std::uint8_t> gaps{expected, actual};
  return draw_gaps(gaps, expected, actual.size(), threshold, ignored);
}

Image diff_picture(const Image16& expected, const Image16& actual, int threshold,
                   const IgnoredRegions& ignored) {
  const ImageGaps<std::uint16_t> gaps{expected, actual};
  return draw_gaps(gaps, expected, actual.size(), threshold, ignored);
}

std::string describe(const Difference& difference) {
  const auto [width, height] = difference.expected_size;
  if (difference.expected_size != difference.actual_size) {
    return fmt::format("the sizes differ: expected {}x{}, found {}x{}", width, height,
                       difference.actual_size.width, difference.actual_size.height);
  }
  std::string text;
  const auto add = [&](const std::string& clause) { text += (text.empty() ? "" : "; ") + clause; };
  if (!difference.mismatch.empty()) add("the files differ: " + difference.mismatch);
  if (difference.worst) {
    add(describe_count(difference));
    add("the worst is " + describe_worst(difference, *difference.worst));
  } else if (difference.mismatch.empty()) {
    add(difference.ignored > 0 ? "all compared pixels are the same"
                               : fmt::format("all {}x{} pixels are the same", width, height));
    if (difference.parts > 1) text += fmt::format(", in all {} parts", difference.parts);
  }
  if (difference.ignored > 0) add(fmt::format("{} ignored", difference.ignored));
  if (!difference.left_out.empty()) {
    add(fmt::format("left out, as the formats differ: {} and the like", difference.left_out));
  }
  return text;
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
    if (!difference.worst_part.empty()) worst.add("part", difference.worst_part);
    if (const auto& sample = difference.worst_sample) {
      worst.add("sample", Json::object({{"channel", sample->channel},
                                        {"expected", sample->expected},
                                        {"actual", sample->actual}}));
    }
  }
  return Json::object({{"passed", difference.passed()},
                       {"expected_size", difference.expected_size},
                       {"actual_size", difference.actual_size},
                       {"threshold", difference.tolerance.threshold},
                       {"max_pixels", difference.tolerance.max_pixels},
                       {"differing", difference.differing},
                       {"largest", difference.largest},
                       {"worst", worst},
                       {"ignored", difference.ignored},
                       {"parts", difference.parts},
                       {"mismatch", text_or_null(difference.mismatch)},
                       {"left_out", text_or_null(difference.left_out)}})
      .text();
}

}  // namespace touchstone
