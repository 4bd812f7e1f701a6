// Reads and writes files in memory through OpenImageIO.
#include <OpenImageIO/filesystem.h>
#include <OpenImageIO/imageio.h>

#include <algorithm>
#include <stdexcept>
#include <string>

#include "image/foreign_codec.hpp"
#include "touchstone/export.hpp"

namespace touchstone {
namespace {

using OIIO::TypeDesc;

TypeDesc type_of(SampleType type) {
  if (type == SampleType::uint8) return TypeDesc::UINT8;
  return type == SampleType::uint16 ? TypeDesc::UINT16 : TypeDesc::FLOAT;
}

// Some damage, such as a JPEG that ends early, is reported by a call that succeeds.
template <typename File>
void check(const File& file, bool succeeded) {
  if (succeeded && !file.has_error()) return;
  const std::string message = file.geterror();
  throw std::runtime_error(message.empty() ? "OpenImageIO gave no reason"
                                           : message.substr(0, message.find('\n')));
}

class Reader {
 public:
  Reader(const char* format, std::span<const std::uint8_t> file)
      : memory_(OIIO::cspan<unsigned char>(file.data(), file.data() + file.size())),
        input_(OIIO::ImageInput::create(format)) {
    if (!input_) throw std::runtime_error(OIIO::geterror());
    OIIO::ImageSpec hints;
    hints.attribute("oiio:UnassociatedAlpha", 1);
    hints.attribute("bmp:monochrome_detect", 0);
    input_->threads(1);
    check(*input_, input_->set_ioproxy(&memory_));
    OIIO::ImageSpec unused;
    check(*input_, input_->open(format, unused, hints));
  }

  [[nodiscard]] SampleLayout layout() const {
    const OIIO::ImageSpec& spec = input_->spec();
    if (spec.deep || spec.depth > 1) throw std::runtime_error("it is not a flat picture");
    const bool whole = !spec.format.is_signed() && spec.format.size() <= 2;
    const SampleType integer = spec.format.size() == 1 ? SampleType::uint8 : SampleType::uint16;
    const bool fourth_is_depth = spec.nchannels > 3 && spec.z_channel == 3;
    return {{spec.width, spec.height},
            std::min(spec.nchannels, fourth_is_depth ? 3 : 4),
            whole ? integer : SampleType::float32};
  }

  void read(void* pixels) {
    const SampleLayout samples = layout();
    check(*input_, input_->read_image(0, 0, 0, samples.channels, type_of(samples.type), pixels));
  }

 private:
  OIIO::Filesystem::IOMemReader memory_;
  std::unique_ptr<OIIO::ImageInput> input_;
};

SampleLayout measure(const char* format, std::span<const std::uint8_t> file) {
  return Reader(format, file).layout();
}

void decode(const char* format, std::span<const std::uint8_t> file, void* pixels) {
  Reader(format, file).read(pixels);
}

std::vector<std::uint8_t> encode(const char* format, const SampleLayout& layout,
                                 const void* pixels) {
  const TypeDesc type = type_of(layout.type);
  const bool depth = layout.channels == 1;
  OIIO::ImageSpec spec(layout.size.width, layout.size.height, layout.channels,
                       std::string_view(format) == "openexr" ? TypeDesc::FLOAT : type);
  if (depth) spec.channelnames = {"Z"};
  spec.attribute("oiio:UnassociatedAlpha", 1);
  spec.attribute("tiff:write_exif", 0);               // It cannot be written to memory.
  spec.attribute("DateTime", "1970:01:01 00:00:00");  // The same picture gives the same file.

  std::vector<std::uint8_t> file;
  OIIO::Filesystem::IOVecOutput memory(file);
  const auto output = OIIO::ImageOutput::create(format);
  if (!output) throw std::runtime_error(OIIO::geterror());
  output->threads(1);
  check(*output, output->set_ioproxy(&memory));
  check(*output, output->open(format, spec));
  check(*output, output->write_image(type, pixels,
                                     static_cast<OIIO::stride_t>((depth ? 1 : 4) * type.size())));
  check(*output, output->close());
  return file;
}

constexpr ForeignCodec codec{measure, decode, encode};

}  // namespace
}  // namespace touchstone

extern "C" TOUCHSTONE_API const void* touchstone_module() { return &touchstone::codec; }
