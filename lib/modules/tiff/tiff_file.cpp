#include "modules/tiff/tiff_file.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <stdexcept>
#include <string_view>

namespace touchstone {
namespace {

int note_error(TIFF* /*tiff*/, void* complaint, const char* /*source*/, const char* format,
               va_list arguments) {
  std::array<char, 256> text{};
  std::vsnprintf(text.data(), text.size(), format, arguments);
  *static_cast<std::string*>(complaint) = text.data();
  return 1;
}

// The JPEG and fax decoders only warn of lost pixels. Other warnings are about odd tags.
int note_warning(TIFF* tiff, void* complaint, const char* source, const char* format,
                 va_list arguments) {
  const std::string_view from = source != nullptr ? source : "";
  if (from != "JPEGLib" && !from.starts_with("Fax")) return 1;
  return note_error(tiff, complaint, source, format, arguments);
}

}  // namespace

TiffFile::TiffFile(std::span<const std::uint8_t> bytes) : bytes_(bytes) { open("r"); }

TiffFile::TiffFile() { open("w"); }

void TiffFile::open(const char* mode) {
  static constexpr auto self = [](thandle_t handle) -> TiffFile& {
    return *static_cast<TiffFile*>(handle);
  };
  const auto read = [](thandle_t handle, void* to, tmsize_t length) {
    TiffFile& file = self(handle);
    const auto rest = file.bytes_.subspan(std::min(file.position_, file.bytes_.size()));
    length = std::min(length, std::ssize(rest));
    std::copy_n(rest.begin(), length, static_cast<std::uint8_t*>(to));
    file.position_ += length;
    return length;
  };
  const auto write = [](thandle_t handle, void* from, tmsize_t length) {
    TiffFile& file = self(handle);
    file.written_.resize(std::max(file.written_.size(), file.position_ + length));
    std::copy_n(static_cast<std::uint8_t*>(from), length, file.written_.data() + file.position_);
    file.bytes_ = file.written_;
    file.position_ += length;
    return length;
  };
  const auto seek = [](thandle_t handle, toff_t offset, int from) {
    TiffFile& file = self(handle);
    if (from != SEEK_SET) offset += from == SEEK_CUR ? file.position_ : file.bytes_.size();
    return file.position_ = offset;
  };
  const auto close = [](thandle_t) { return 0; };
  const auto size = [](thandle_t handle) -> toff_t { return self(handle).bytes_.size(); };

  const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(TIFFOpenOptionsAlloc(),
                                                                             TIFFOpenOptionsFree);
  if (!options) throw std::bad_alloc();
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, &complaint_);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), note_warning, &complaint_);
  tiff_.reset(TIFFClientOpenExt("the file", mode, this, read, write, seek, close, size, nullptr,
                                nullptr, options.get()));
  check(tiff_ != nullptr);
}

void TiffFile::check(bool succeeded) const {
  if (!succeeded) throw std::runtime_error(complaint_.empty() ? "it is damaged" : complaint_);
}

std::vector<std::uint8_t> TiffFile::finish() {
  check(TIFFFlush(get()) == 1);
  tiff_.reset();
  return std::move(written_);
}

}  // namespace touchstone
