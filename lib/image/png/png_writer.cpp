// Writes 8-bit PNGs through libdeflate, which is both faster and tighter than libpng's zlib.
#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

#include "core/files.hpp"
#include "core/size_check.hpp"
#include "image/png/png.hpp"
#include "image/png/png_filters.hpp"
#include "image/samples.hpp"
#include "touchstone/error.hpp"

namespace touchstone {
namespace {

using Bytes = std::vector<std::uint8_t>;

// Rows are filtered eight samples at a time, so their buffers have this much room at either end.
constexpr std::size_t margin = sizeof(SampleBytes);

class RowFilterer {
 public:
  RowFilterer(int width, std::size_t channels)
      : channels_(channels), length_(width * channels), row_(length_ + 2 * margin), above_(row_) {}

  [[nodiscard]] std::size_t pitch() const { return 1 + length_; }

  void advance(std::span<const Rgba8> pixels) {
    std::swap(row_, above_);
    std::uint8_t* sample = &row_[margin];
    const std::size_t step = channels_;
    for (const Rgba8& pixel : pixels) {
      std::memcpy(sample, &pixel, sizeof pixel);
      sample += step;
    }
  }

  // Writes the filter's number, then the row.
  void apply(PngFilter filter, std::uint8_t* out) const {
    *out++ = static_cast<std::uint8_t>(filter);
    with_constant(filter, [out, row = &row_[margin], above = &above_[margin], step = channels_,
                           length = length_](auto constant) {
      for (std::size_t i = 0; i < length; i += margin) {
        const Samples expected = predict<constant>(
            load_samples(row + i - step), load_samples(above + i), load_samples(above + i - step));
        store_samples(load_samples(row + i) - expected, out + i, margin);
      }
    });
  }

  // The filter that leaves the smallest residuals.
  PngFilter best(std::uint8_t* scratch) const {
    std::array<int, png_filter_count> costs{};
    for (int filter = 0; filter < png_filter_count; ++filter) {
      apply(static_cast<PngFilter>(filter), scratch);
      for (const std::uint8_t residual : std::span(scratch + 1, length_)) {
        costs[filter] += std::abs(static_cast<std::int8_t>(residual));
      }
    }
    return static_cast<PngFilter>(std::ranges::min_element(costs) - costs.begin());
  }

 private:
  std::size_t channels_;
  std::size_t length_;
  Bytes row_;
  Bytes above_;
};

// The content of the IDAT chunk. Without a `filter`, each row takes its best.
Bytes deflate_rows(const Image& image, std::size_t channels, std::optional<PngFilter> filter,
                   int level) {
  RowFilterer filterer(image.width(), channels);
  const std::size_t total = filterer.pitch() * image.height();
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
      libdeflate_alloc_compressor(level), libdeflate_free_compressor);
  if (!deflater) throw std::bad_alloc();
  const std::size_t bound = libdeflate_zlib_compress_bound(deflater.get(), total);
  const WritableBytes rows(total + margin);
  for (int y = 0; y < image.height(); ++y) {
    std::uint8_t* out = rows.data() + y * filterer.pitch();
    filterer.advance(image.row(y));
    filterer.apply(filter ? *filter : filterer.best(out), out);
  }
  const WritableBytes stream(bound);
  const std::size_t length =
      libdeflate_zlib_compress(deflater.get(), rows.data(), total, stream.data(), bound);
  return {stream.data(), stream.data() + length};
}

Bytes deflate_rows(const Image& image, std::size_t channels, PngEffort effort) {
  if (effort == PngEffort::fast) return deflate_rows(image, channels, PngFilter::paeth, 1);
  // Filters help shaded pictures, and hurt those that repeat a few colors.
  constexpr int level = 9;
  Bytes filtered = deflate_rows(image, channels, std::nullopt, level);
  Bytes plain = deflate_rows(image, channels, PngFilter::none, level);
  return std::move(plain.size() < filtered.size() ? plain : filtered);
}

void append_big_endian(Bytes& bytes, std::size_t value) {
  for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

void append_chunk(Bytes& file, std::string_view type, std::span<const std::uint8_t> body) {
  append_big_endian(file, body.size());
  const std::size_t start = file.size();
  file.insert(file.end(), type.begin(), type.end());
  file.insert(file.end(), body.begin(), body.end());
  append_big_endian(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

void append_text(Bytes& file, const std::string& keyword, const std::string& text) {
  constexpr std::size_t longest_keyword = 79;
  const std::string body = keyword + '\0' + text;
  if (keyword.empty() || keyword.size() > longest_keyword || std::ranges::count(body, '\0') != 1) {
    throw Error(fmt::format("PNG text \"{}\": expected a keyword of 1 to {} bytes, and no NUL",
                            keyword.c_str(), longest_keyword));
  }
  append_chunk(file, "tEXt", bytes_of(body));
}

}  // namespace

Bytes encode_png(const Image& image, const PngOptions& options) {
  check_size("image size", image.size());
  const bool opaque = is_opaque(image);
  const Bytes data = deflate_rows(image, opaque ? 3 : 4, options.effort);

  Bytes header;
  append_big_endian(header, image.width());
  append_big_endian(header, image.height());
  const std::uint8_t color_type = opaque ? 2 : 6;
  for (const std::uint8_t field : std::array<std::uint8_t, 5>{8, color_type, 0, 0, 0}) {
    header.push_back(field);
  }

  Bytes file(png_signature.begin(), png_signature.end());
  file.reserve(data.size() + 1024);
  append_chunk(file, "IHDR", header);
  for (const auto& [keyword, text] : options.text) append_text(file, keyword, text);
  append_chunk(file, "IDAT", data);
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace touchstone
