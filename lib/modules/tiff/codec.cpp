// TIFF, through libtiff: what a page's samples mean, and the writer.

#include <deque>
#include <set>

#include "modules/tiff/tiff_samples.hpp"

namespace touchstone {
namespace {

using enum ChannelRole;

// The channels that give a page its color, still without samples.
std::vector<PictureChannel> color_channels(const TiffFile& file, unsigned photometric) {
  if (photometric == PHOTOMETRIC_MINISBLACK || photometric == PHOTOMETRIC_MINISWHITE) {
    return {{"Y", gray, {}}};
  }
  if (photometric == PHOTOMETRIC_RGB || photometric == PHOTOMETRIC_PALETTE ||
      photometric == PHOTOMETRIC_YCBCR) {
    return {{"R", red, {}}, {"G", green, {}}, {"B", blue, {}}};
  }
  if (photometric == PHOTOMETRIC_SEPARATED) {
    if (file.tag<std::uint16_t>(TIFFTAG_INKSET, INKSET_CMYK) != INKSET_CMYK) {
      throw Error("unsupported TIFF: found inks other than CMYK");
    }
    return {
        {"cyan", cyan, {}}, {"magenta", magenta, {}}, {"yellow", yellow, {}}, {"black", black, {}}};
  }
  const bool lab = photometric >= PHOTOMETRIC_CIELAB && photometric <= PHOTOMETRIC_ITULAB;
  const bool log = photometric == PHOTOMETRIC_LOGL || photometric == PHOTOMETRIC_LOGLUV;
  throw Error(fmt::format("unsupported TIFF: found the color space {}",
                          lab   ? "L*a*b*"
                          : log ? "LogLuv"
                                : std::to_string(photometric)));
}

void invert(ChannelSamples& samples) {
  std::visit(
      []<typename Sample>(std::vector<Sample>& plane) {
        for (Sample& sample : plane) sample = full_value<Sample> - sample;
      },
      samples);
}

class TiffDecoder final : public PictureDecoder {
 public:
  explicit TiffDecoder(std::span<const std::uint8_t> file) : file_(file) {}

  [[nodiscard]] PartHeader header() const override {
    if (inner_ > 0) {
      return {.size = shown_size(file_),
              .name = fmt::format("inner picture {}", inner_),
              .auxiliary = true};
    }
    return {shown_size(file_), page_ > 1 ? fmt::format("page {}", page_) : ""};
  }

  Raster read(const ReadRequest& /*request*/) override {
    const unsigned compression = file_.tag<std::uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (TIFFIsCODECConfigured(static_cast<std::uint16_t>(compression)) == 0) {
      throw Error(fmt::format("unsupported TIFF: found compression {}", compression));
    }
    if (file_.tag<std::uint32_t>(TIFFTAG_IMAGEDEPTH) > 1)
      throw Error("unsupported TIFF: found a volume");
    const bool has_three = file_.tag<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) >= 3;
    const unsigned photometric = file_.tag<std::uint16_t>(
        TIFFTAG_PHOTOMETRIC, has_three ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    Raster raster{color_channels(file_, photometric)};
    std::vector<ChannelSamples> planes = photometric == PHOTOMETRIC_YCBCR     ? read_ycbcr(file_)
                                         : photometric == PHOTOMETRIC_PALETTE ? read_indexed(file_)
                                                                              : read_samples(file_);
    if (photometric == PHOTOMETRIC_MINISWHITE) {
      // Programs disagree on which of the two is then inverted.
      if (planes.size() > 1) throw Error("unsupported TIFF: found alpha beside inverted gray");
      invert(planes.front());
    }

    if (planes.size() < raster.channels.size()) {
      throw Error(fmt::format("corrupt TIFF: expected {} samples a pixel, found {}",
                              raster.channels.size(), planes.size()));
    }
    add_other_channels(raster, planes.size() - raster.channels.size());
    for (std::size_t i = 0; i < planes.size(); ++i)
      raster.channels[i].samples = std::move(planes[i]);
    return raster;
  }

  // The pages come first, and then the pictures within them, such as thumbnails and mip levels.
  bool next() override {
    TIFF* tiff = file_.get();
    seen_.insert(TIFFCurrentDirOffset(tiff));
    std::uint16_t count = 0;
    const std::uint64_t* offsets = nullptr;
    if (TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) == 1) {
      waiting_.insert(waiting_.end(), offsets, offsets + count);
    }
    if (TIFFLastDirectory(tiff) == 0) {
      file_.check(TIFFReadDirectory(tiff) == 1);
      if (!seen_.contains(TIFFCurrentDirOffset(tiff))) {
        ++(inner_ > 0 ? inner_ : page_);
        return true;
      }
    }
    while (!waiting_.empty() && seen_.contains(waiting_.front())) waiting_.pop_front();
    if (waiting_.empty()) return false;
    file_.check(TIFFSetSubDirectory(tiff, waiting_.front()) == 1);
    ++inner_;
    return true;
  }

 private:
  // Alpha is the first that is marked so. Failing that, a lone unmarked one is, since many writers
  // do not mark it.
  void add_other_channels(Raster& raster, std::size_t count) const {
    std::uint16_t marked = 0;
    const std::uint16_t* marks = nullptr;
    TIFFGetField(file_.get(), TIFFTAG_EXTRASAMPLES, &marked, &marks);
    bool has_alpha = false;
    for (std::size_t i = 0; i < count; ++i) {
      const unsigned mark = i < marked ? marks[i] : EXTRASAMPLE_UNSPECIFIED;
      if (!has_alpha && (mark != EXTRASAMPLE_UNSPECIFIED || count == 1)) {
        has_alpha = true;
        raster.premultiplied = mark == EXTRASAMPLE_ASSOCALPHA;
        raster.channels.push_back({"A", alpha, {}});
      } else {
        raster.channels.push_back({fmt::format("extra {}", i + 1), extra, {}});
      }
    }
  }

  TiffFile file_;
  int page_ = 1;
  int inner_ = 0;  // Counts the pictures within pages.
  // Offsets in the file: of the pictures that have been left, and of inner ones yet to come.
  std::set<std::uint64_t> seen_{0};
  std::deque<std::uint64_t> waiting_;
};

std::vector<std::uint8_t> encode(const PixelsToSave& picture) {
  const auto [width, height] = picture.size;
  const int channels = picture.opaque ? 3 : 4;
  TiffFile file;
  const auto set = [&](std::uint32_t tag, auto... values) {
    file.check(TIFFSetField(file.get(), tag, values...) == 1);
  };
  set(TIFFTAG_IMAGEWIDTH, width);
  set(TIFFTAG_IMAGELENGTH, height);
  set(TIFFTAG_BITSPERSAMPLE, 8);
  set(TIFFTAG_SAMPLESPERPIXEL, channels);
  set(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_RGB);
  set(TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
  set(TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
  set(TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
  set(TIFFTAG_ROWSPERSTRIP, 32);
  constexpr std::uint16_t not_premultiplied = EXTRASAMPLE_UNASSALPHA;
  if (!picture.opaque) set(TIFFTAG_EXTRASAMPLES, 1, &not_premultiplied);

  std::vector<std::uint8_t> row;
  for (int y = 0; y < height; ++y) {
    row.clear();
    for (const Rgba8 pixel : picture.pixels.subspan(Size{width, y}.area(), width)) {
      for (const std::uint8_t color : {pixel.r, pixel.g, pixel.b}) row.push_back(color);
      if (!picture.opaque) row.push_back(pixel.a);
    }
    file.check(TIFFWriteScanline(file.get(), row.data(), y, 0) == 1);
  }
  return file.finish();
}

constexpr PictureCodec codec{open_with<TiffDecoder>, encode};

}  // namespace
}  // namespace touchstone

extern "C" TOUCHSTONE_API const void* touchstone_module() { return &touchstone::codec; }
