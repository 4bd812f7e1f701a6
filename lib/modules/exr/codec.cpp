// EXR, through OpenEXR.
#include "image/pictures/codec.hpp"

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfStdIO.h>
#include <ImfTiledInputPart.h>

#include <bit>

#include "modules/exr/channel_roles.hpp"

namespace touchstone {
namespace {

using Window = Imath::Box2i;  // Its corners are both inside it.

constexpr int no_threads = 0;

class MemoryStream final : public Imf::IStream {
 public:
  explicit MemoryStream(std::span<const std::uint8_t> bytes)
      : IStream("in memory"), bytes_(bytes) {}

  bool read(char* to, int length) override {
    if (length < 0 || position_ > bytes_.size() ||
        std::size_t(length) > bytes_.size() - position_) {
      throw Iex::InputExc("The file is truncated.");
    }
    std::copy_n(bytes_.data() + position_, length, to);
    position_ += length;
    return position_ < bytes_.size();
  }
  std::uint64_t tellg() override { return position_; }
  void seekg(std::uint64_t position) override { position_ = position; }

 private:
  std::span<const std::uint8_t> bytes_;
  std::uint64_t position_ = 0;
};

Size size_of(const Window& window) {
  return stated_size(std::int64_t{window.max.x} - window.min.x + 1,
                     std::int64_t{window.max.y} - window.min.y + 1);
}

std::string describe(const Window& window) {
  const auto [width, height] = size_of(window);
  return fmt::format("{}x{} at ({}, {})", width, height, window.min.x, window.min.y);
}

// The samples of `shown`, from those of `stored`. Where there are none, they are 0.
template <typename Sample>
std::vector<Sample> reframed(std::vector<Sample> samples, const Window& stored,
                             const Window& shown) {
  if (stored == shown) return samples;
  std::vector<Sample> result(size_of(shown).area());
  const int left = std::max(stored.min.x, shown.min.x);
  const int right = std::min(stored.max.x, shown.max.x);
  const int bottom = std::min(stored.max.y, shown.max.y);
  for (int y = std::max(stored.min.y, shown.min.y); left <= right && y <= bottom; ++y) {
    const auto index_in = [&](const Window& window) {
      return Size{size_of(window).width, y - window.min.y}.area() + (left - window.min.x);
    };
    std::copy_n(&samples[index_in(stored)], right - left + 1, &result[index_in(shown)]);
  }
  return result;
}

// One of the pictures that the file is taken to hold.
struct View {
  int part = 0;
  Imath::V2i level{0, 0};
  Window stored{};
  Window shown{};
  std::string name{};  // Empty for a part's display window.
};

class ExrDecoder final : public PictureDecoder {
 public:
  explicit ExrDecoder(std::span<const std::uint8_t> file)
      : stream_(file), file_(stream_, no_threads, false) {
    add_part(0);
  }

  [[nodiscard]] PartHeader header() const override {
    const View& view = views_[current_];
    const Imf::Header& part = file_.header(view.part);
    std::string name = view.name;
    if (view.part > 0) name += fmt::format("{}part {}", name.empty() ? "" : " of ", view.part + 1);
    std::string layout = fmt::format("a data window of {} in a display window of {}",
                                     describe(part.dataWindow()), describe(part.displayWindow()));
    if (file_.parts() > 1) layout += fmt::format(", named \"{}\"", part.name());
    const bool in_floats =
        part.compression() == Imf::DWAA_COMPRESSION || part.compression() == Imf::DWAB_COMPRESSION;
    return {size_of(view.shown), name, layout, !view.name.empty(), in_floats ? "DWA" : ""};
  }

  Raster read(const ReadRequest& request) override {
    const View& view = views_[current_];
    const Imf::ChannelList& stored = file_.header(view.part).channels();
    std::vector<PictureChannel> channels;
    for (auto i = stored.begin(); i != stored.end(); ++i) {
      channels.push_back({i.name(), ChannelRole::extra, {}});
    }
    if (channels.empty()) throw Error("corrupt EXR: it has no channels");
    assign_roles(channels);
    if (!request.extra_channels) {
      std::erase_if(channels, [](const PictureChannel& c) { return c.role == ChannelRole::extra; });
    }
    for (const Window& window : {view.stored, view.shown}) {
      check_memory(size_of(window), channels.size() * sizeof(float));
    }
    read_channels(view, channels);
    for (PictureChannel& channel : channels) {
      std::visit([&](auto& plane) { plane = reframed(std::move(plane), view.stored, view.shown); },
                 channel.samples);
    }
    return {std::move(channels)};
  }

  bool next() override {
    if (current_ + 1 == views_.size()) {
      if (views_.back().part + 1 == file_.parts()) return false;
      add_part(views_.back().part + 1);
    }
    ++current_;
    return true;
  }

 private:
  void add_part(int part) {
    const Imf::Header& header = file_.header(part);
    if (header.hasType() && Imf::isDeepData(header.type())) {
      throw Error("unsupported EXR: found deep pixels");
    }
    const Window data = header.dataWindow();
    const Window display = header.displayWindow();
    if (std::max(size_of(data).width, size_of(data).height) > max_side) {
      throw Error(fmt::format("expected at most {} pixels a side (the limit `side`), found {}",
                              max_side, describe(data)));
    }
    views_.push_back({.part = part, .stored = data, .shown = display});
    if (!display.intersects(data.min) || !display.intersects(data.max)) {
      views_.push_back({.part = part, .stored = data, .shown = data, .name = "the data window"});
    }
    if (!is_tiled(part)) return;
    const Imf::TiledInputPart tiles(file_, part);
    for (int y = 0; y < tiles.numYLevels(); ++y) {
      for (int x = y == 0 ? 1 : 0; x < tiles.numXLevels(); ++x) {
        if (!tiles.isValidLevel(x, y)) continue;
        const Window window = tiles.dataWindowForLevel(x, y);
        views_.push_back({part,
                          {x, y},
                          window,
                          window,
                          x == y ? fmt::format("level {}", x) : fmt::format("level {}, {}", x, y)});
      }
    }
  }

  [[nodiscard]] bool is_tiled(int part) const {
    return file_.header(part).hasType() && Imf::isTiled(file_.header(part).type());
  }

  void read_channels(const View& view, std::vector<PictureChannel>& channels) {
    const Size size = size_of(view.stored);
    Imf::FrameBuffer buffer;
    for (PictureChannel& channel : channels) {
      const Imf::Channel& stored = file_.header(view.part).channels()[channel.name];
      if (stored.xSampling != 1 || stored.ySampling != 1) {
        throw Error(fmt::format("unsupported EXR: found the channel {} subsampled", channel.name));
      }
      // Integers wait in the floats' bits.
      const float* plane = channel.samples.emplace<std::vector<float>>(size.area()).data();
      buffer.insert(
          channel.name,
          Imf::Slice::Make(stored.type == Imf::UINT ? Imf::UINT : Imf::FLOAT, plane, view.stored));
    }
    if (is_tiled(view.part)) {
      Imf::TiledInputPart tiles(file_, view.part);
      const auto [x, y] = view.level;
      tiles.setFrameBuffer(buffer);
      tiles.readTiles(0, tiles.numXTiles(x) - 1, 0, tiles.numYTiles(y) - 1, x, y);
    } else {
      Imf::InputPart rows(file_, view.part);
      rows.setFrameBuffer(buffer);
      rows.readPixels(view.stored.min.y, view.stored.max.y);
    }
    for (PictureChannel& channel : channels) {
      if (buffer[channel.name].type != Imf::UINT) continue;
      std::vector<double> integers(size.area());
      std::ranges::transform(std::get<std::vector<float>>(channel.samples), integers.begin(),
                             [](const float& bits) { return std::bit_cast<std::uint32_t>(bits); });
      channel.samples = std::move(integers);
    }
  }

  MemoryStream stream_;
  Imf::MultiPartInputFile file_;
  std::vector<View> views_;  // Of the parts reached so far.
  std::size_t current_ = 0;
};

// Each letter of `names` is a channel. A pixel's samples lie together.
std::vector<std::uint8_t> encode_floats(Size size, std::string_view names,
                                        std::span<const float> samples) {
  Imf::Header header(size.width, size.height);
  Imf::FrameBuffer buffer;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string name(1, names[i]);
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, &samples[i], header.dataWindow(),
                                         names.size() * sizeof(float)));
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header, no_threads);  // It is whole once it is closed.
    file.setFrameBuffer(buffer);
    file.writePixels(size.height);
  }
  const std::string bytes = stream.str();
  return {bytes.begin(), bytes.end()};
}

std::vector<std::uint8_t> encode(const PixelsToSave& picture) {
  const std::string_view names = picture.opaque ? "RGB" : "RGBA";
  std::vector<float> samples;
  samples.reserve(picture.pixels.size() * names.size());
  const auto add = [&](float level) { samples.push_back(level * (1.0F / 255)); };
  for (const Rgba8 pixel : picture.pixels) {
    for (const std::uint8_t color : {pixel.r, pixel.g, pixel.b}) add(color);
    if (!picture.opaque) add(pixel.a);
  }
  return encode_floats(picture.size, names, samples);
}

std::vector<std::uint8_t> encode_depth(Size size, std::span<const float> depth) {
  return encode_floats(size, "Z", depth);
}

constexpr PictureCodec codec{open_with<ExrDecoder>, encode, encode_depth};

}  // namespace
}  // namespace touchstone

extern "C" TOUCHSTONE_API const void* touchstone_module() { return &touchstone::codec; }
