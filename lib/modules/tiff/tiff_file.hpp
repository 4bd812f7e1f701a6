// A TIFF file in memory, opened by libtiff.
#pragma once

#include <tiffio.h>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace touchstone {

class TiffFile {
 public:
  /// To read `bytes`, which must outlive it.
  explicit TiffFile(std::span<const std::uint8_t> bytes);
  /// To write a new file.
  TiffFile();
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;

  [[nodiscard]] TIFF* get() const { return tiff_.get(); }

  /// A tag of one value, in the current page.
  template <typename Value>
  [[nodiscard]] Value tag(std::uint32_t id, Value otherwise = 0) const {
    TIFFGetField(get(), id, &otherwise);
    return otherwise;
  }

  /// Throws libtiff's last complaint unless a call `succeeded`.
  void check(bool succeeded) const;
  /// Runs a call that decodes pixels. Some damage is reported although the call succeeds.
  template <typename Call>
  void decode(Call call) {
    complaint_.clear();
    const bool succeeded = call();
    check(succeeded && complaint_.empty());
  }

  /// Ends the writing, and gives up the bytes.
  std::vector<std::uint8_t> finish();

 private:
  void open(const char* mode);

  std::span<const std::uint8_t> bytes_;
  std::vector<std::uint8_t> written_;
  std::uint64_t position_ = 0;
  std::string complaint_;
  std::unique_ptr<TIFF, void (*)(TIFF*)> tiff_{nullptr, TIFFClose};
};

}  // namespace touchstone
