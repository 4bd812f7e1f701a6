// Writes 8-bit PNGs: small ones through libdeflate, which is both faster and tighter than libpng's
// zlib, and fast ones with huffman_deflate, in bands on every core.
#include <fmt/core.h>
#include <libdeflate.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <optional>
#include <vector>

#include "core/files.hpp"
#include "core/size_check.hpp"
#include "core/thread_pool.hpp"
#include "image/png/huffman_deflate.hpp"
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

/// The samples to be stored.
struct Rows {
  const Image& image;
  std::size_t channels;

  [[nodiscard]] std::size_t pitch() const { return 1 + image.width() * channels; }

  /// Filters `count` rows into `room`, which has a margin to spare. Without a `filter`, each row
  /// takes its best.
  std::span<const std::uint8_t> filtered(int first, int count, std::optional<PngFilter> filter,
                                         std::uint8_t* room) const {
    RowFilterer filterer(image.width(), channels);
    if (first > 0) filterer.advance(image.row(first - 1));
    for (int y = 0; y < count; ++y) {
      std::uint8_t* out = room + y * pitch();
      filterer.advance(image.row(first + y));
      filterer.apply(filter ? *filter : filterer.best(out), out);
    }
    return {room, count * pitch()};
  }
};

Bytes deflate_tightly(const Rows& rows, std::optional<PngFilter> filter) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> deflater(
      libdeflate_alloc_compressor(9), libdeflate_free_compressor);
  if (!deflater) throw std::bad_alloc();
  const WritableBytes room(rows.pitch() * rows.image.height() + margin);
  const auto bytes = rows.filtered(0, rows.image.height(), filter, room.data());
  const std::size_t bound = libdeflate_zlib_compress_bound(deflater.get(), bytes.size());
  const WritableBytes stream(bound);
  const std::size_t length =
      libdeflate_zlib_compress(deflater.get(), bytes.data(), bytes.size(), stream.data(), bound);
  return {stream.data(), stream.data() + length};
}

void append_big_endian(Bytes& bytes, std::size_t value) {
  for (const int shift : {24, 16, 8, 0}) bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

void append_chunk(Bytes& file, std::string_view type, std::span<const std::uint8_t> body) {
  file.reserve(file.size() + body.size() + 32);  // With the last chunk, so that it moves nothing.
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

void append_small_data(Bytes& file, const Rows& rows) {
  // Filters help shaded pictures, and hurt those that repeat a few colors.
  const Bytes filtered = deflate_tightly(rows, std::nullopt);
  const Bytes plain = deflate_tightly(rows, PngFilter::none);
  append_chunk(file, "IDAT", plain.size() < filtered.size() ? plain : filtered);
}

// A chunk for each band of rows. Bands fit a core's cache, whatever the number of threads.
void append_fast_data(Bytes& file, const Rows& rows, int threads) {
  const int height = rows.image.height();
  const int band_rows = std::min(height, static_cast<int>(1 + (192 << 10) / rows.pitch()));
  const std::size_t band_bytes = band_rows * rows.pitch();
  const std::size_t bands = (height + band_rows - 1) / band_rows;
  const std::size_t bound = huffman_deflate_bound(band_bytes);
  ThreadPool pool(bands < 4 ? 1 : threads);
  const WritableBytes rooms(pool.threads() * (band_bytes + bound));
  std::vector<Bytes> streams(bands);
  std::vector<uLong> sums(bands);
  const auto rows_in = [&](std::size_t band) {
    return std::min(band_rows, height - static_cast<int>(band) * band_rows);
  };
  pool.for_each(bands, [&](std::size_t band, int worker) {
    std::uint8_t* const room = rooms.data() + worker * (band_bytes + bound);
    const auto bytes =
        rows.filtered(static_cast<int>(band) * band_rows, rows_in(band), PngFilter::paeth, room);
    sums[band] = libdeflate_adler32(1, bytes.data(), bytes.size());
    append_chunk(streams[band], "IDAT", huffman_deflate(bytes, {room + band_bytes, bound}));
  });

  append_chunk(file, "IDAT", std::array<std::uint8_t, 2>{0x78, 0x01});  // zlib's header.
  std::size_t size = file.size() + 64;                                  // With the last chunks.
  for (const Bytes& stream : streams) size += stream.size();
  file.reserve(size);
  uLong sum = 1;
  for (std::size_t band = 0; band < bands; ++band) {
    file.insert(file.end(), streams[band].begin(), streams[band].end());
    sum = adler32_combine(sum, sums[band], static_cast<z_off_t>(rows_in(band) * rows.pitch()));
  }
  Bytes ending{0x03, 0x00};  // The last block, which is empty.
  append_big_endian(ending, sum);
  append_chunk(file, "IDAT", ending);
}

}  // namespace

Bytes encode_png(const Image& image, const PngOptions& options) {
  check_size("image size", image.size());
  const bool opaque = is_opaque(image);

  Bytes header;
  append_big_endian(header, image.width());
  append_big_endian(header, image.height());
  const std::uint8_t color_type = opaque ? 2 : 6;
  for (const std::uint8_t field : std::array<std::uint8_t, 5>{8, color_type, 0, 0, 0}) {
    header.push_back(field);
  }

  Bytes file(png_signature.begin(), png_signature.end());
  append_chunk(file, "IHDR", header);
  for (const auto& [keyword, text] : options.text) append_text(file, keyword, text);
  const Rows rows{image, opaque ? 3U : 4U};
  if (options.effort == PngEffort::fast) {
    append_fast_data(file, rows, options.threads);
  } else {
    append_small_data(file, rows);
  }
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace touchstone
