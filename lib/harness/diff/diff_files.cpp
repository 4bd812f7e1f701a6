// Compares two files, part by part.
#include <array>
#include <utility>

#include "core/files.hpp"
#include "core/float_environment.hpp"
#include "core/thread_pool.hpp"
#include "harness/diff/channel_gaps.hpp"
#include "harness/diff/gaps.hpp"

namespace touchstone {
namespace {

// Reads the parts of two files in step, one on each thread.
class PartPairs {
 public:
  PartPairs(const std::filesystem::path& expected, const std::filesystem::path& actual) {
    threads_.for_each(2, [&](std::size_t i, int) {
      const std::filesystem::path& file = i == 0 ? expected : actual;
      readers_[i].emplace(sources_[i].emplace(file.string(), read_file(file), Limits()));
    });
  }

  // Either is missing once its file has ended.
  std::array<std::optional<PicturePart>, 2> next() {
    std::array<std::optional<PicturePart>, 2> parts;
    threads_.for_each(2, [&](std::size_t i, int) {
      while ((parts[i] = readers_[i]->next()) && parts[i]->header.auxiliary && !of_one_kind()) {
        if (left_out_[i].empty()) left_out_[i] = parts[i]->header.name;
      }
    });
    return parts;
  }

  // A PNG lacks nothing beside a DDS of the same picture, although it has no mip levels.
  [[nodiscard]] bool of_one_kind() const {
    return sources_[0]->format() == sources_[1]->format() &&
           sources_[0]->container().has_value() == sources_[1]->container().has_value();
  }

  // The first auxiliary part that the other file's format has no place for.
  [[nodiscard]] const std::string& left_out() const {
    return left_out_[left_out_[0].empty() ? 1 : 0];
  }

 private:
  ThreadPool threads_;
  std::array<std::optional<PictureSource>, 2> sources_;
  std::array<std::optional<PartReader>, 2> readers_;
  std::array<std::string, 2> left_out_;
};

std::string describe_mismatch(const PicturePart& expected, const PicturePart& actual,
                              bool of_one_kind) {
  const PartHeader& a = expected.header;
  const PartHeader& b = actual.header;
  if (of_one_kind && a.name != b.name) return fmt::format("expected {}, found {}", a.name, b.name);
  std::string text = unmatched_channel(expected, actual);
  if (of_one_kind && a.layout != b.layout && !a.layout.empty() && !b.layout.empty()) {
    text = fmt::format("expected {}, found {}", a.layout, b.layout);
  } else if (a.size != b.size && !a.name.empty()) {
    text = fmt::format("expected {}x{} pixels, found {}x{}", a.size.width, a.size.height,
                       b.size.width, b.size.height);
  }
  return text.empty() || a.name.empty() ? text : fmt::format("in {}, {}", a.name, text);
}

Rgba16 pixel_of(const Picture& picture, int x, int y) {
  return std::visit([&](const auto& image) { return in_16_bits(image.at(x, y)); }, picture.samples);
}

// If `picture` is given, it receives the picture of differences.
Difference compare(const PicturePart& expected, const PicturePart& actual,
                   const Tolerance& tolerance, const IgnoredRegions& ignored, Image* picture) {
  const Size size = expected.header.size;
  if (size != actual.header.size ||
      (expected.raster.channels.empty() && actual.raster.channels.empty())) {
    const auto compare_images = [&](const auto& a, const auto& b) {
      Difference difference = diff(a, b, tolerance, ignored);
      if (picture != nullptr) *picture = diff_picture(a, b, tolerance.threshold, ignored);
      return difference;
    };
    return std::visit(
        [&](const auto& image) { return at_common_depth(expected.picture, image, compare_images); },
        actual.picture.samples);
  }
  Difference difference = start_difference(size, size, tolerance);
  const ChannelGaps gaps(expected, actual);
  count_gaps(gaps, ignored, difference);
  if (std::optional<PixelPair>& worst = difference.worst) {
    worst->expected = pixel_of(expected.picture, worst->x, worst->y);
    worst->actual = pixel_of(actual.picture, worst->x, worst->y);
    difference.worst_sample = gaps.cause(*worst);
  }
  if (picture != nullptr) {
    *picture = std::visit(
        [&](const auto& image) {
          return draw_gaps(gaps, image, size, tolerance.threshold, ignored);
        },
        expected.picture.samples);
  }
  return difference;
}

// Adds a later part's result. Returns whether that part has the worst pixel so far.
bool add_part(Difference& total, const Difference& part, const std::string& name) {
  ++total.parts;
  total.later_pixels += part.expected_size.area();
  total.differing += part.differing;
  total.ignored += part.ignored;
  if (part.largest <= total.largest) return false;
  total.largest = part.largest;
  total.worst = part.worst;
  total.worst_sample = part.worst_sample;
  total.worst_part = name;
  return true;
}

}  // namespace

Difference diff_files(const std::filesystem::path& expected, const std::filesystem::path& actual,
                      const Tolerance& tolerance, const std::filesystem::path& picture,
                      const IgnoredRegions& ignored) {
  for (const std::filesystem::path& file : {expected, actual}) {
    if (std::error_code unused; equivalent(file, picture, unused)) {
      throw Error(picture.string() + ": the picture of differences would replace one compared");
    }
  }
  const FloatEnvironment environment;
  const IgnoredRegions none;
  PartPairs pairs(expected, actual);
  Difference total;
  Image worst_picture;
  for (bool first = true;
       first || (total.mismatch.empty() && total.expected_size == total.actual_size);
       first = false) {
    const auto [a, b] = pairs.next();
    if (!a && !b) break;
    if (!a || !b) {
      total.mismatch = fmt::format("only the {} file has {}", a ? "expected" : "actual",
                                   (a ? a : b)->header.name);
      break;
    }
    const bool has_regions =
        first || (!a->header.auxiliary && a->header.size == total.expected_size);
    Image drawn;
    const Difference part = compare(*a, *b, tolerance, has_regions ? ignored : none,
                                    picture.empty() ? nullptr : &drawn);
    if (first) total = part;
    if (first || add_part(total, part, a->header.name)) worst_picture = std::move(drawn);
    total.mismatch = describe_mismatch(*a, *b, pairs.of_one_kind());
  }
  total.left_out = pairs.left_out();
  if (!picture.empty()) save_image(picture, worst_picture);
  return total;
}

}  // namespace touchstone
