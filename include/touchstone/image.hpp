// Pictures in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "touchstone/color.hpp"
#include "touchstone/export.hpp"
#include "touchstone/geometry.hpp"

namespace touchstone {

/// Rows of pixels, the top one first, with no padding between them. Copies are deep.
template <typename Pixel>
class TOUCHSTONE_API BasicImage {
 public:
  /// An empty image, of size 0x0.
  BasicImage() = default;
  /// Throws Error unless each side is from 1 to max_side.
  explicit BasicImage(Size size, Pixel fill = {});
  /// The same, for a caller who will write every pixel.
  static BasicImage uninitialized(Size size);

  BasicImage(const BasicImage& other);
  BasicImage(BasicImage&& other) noexcept;
  BasicImage& operator=(BasicImage other) noexcept;
  ~BasicImage() = default;

  [[nodiscard]] Size size() const { return size_; }
  [[nodiscard]] int width() const { return size_.width; }
  [[nodiscard]] int height() const { return size_.height; }
  [[nodiscard]] bool empty() const { return pixels_ == nullptr; }

  [[nodiscard]] std::span<Pixel> pixels() { return {pixels_.get(), size_.area()}; }
  [[nodiscard]] std::span<const Pixel> pixels() const { return {pixels_.get(), size_.area()}; }

  /// `x` and `y` must lie in the image.
  [[nodiscard]] std::span<Pixel> row(int y) { return {&at(0, y), offset(size_.width, 0)}; }
  [[nodiscard]] std::span<const Pixel> row(int y) const {
    return {&at(0, y), offset(size_.width, 0)};
  }
  [[nodiscard]] Pixel& at(int x, int y) { return pixels_.get()[offset(x, y)]; }
  [[nodiscard]] const Pixel& at(int x, int y) const { return pixels_.get()[offset(x, y)]; }

  /// Whether the sizes and all bytes are the same.
  [[nodiscard]] bool operator==(const BasicImage& other) const;

 private:
  struct TOUCHSTONE_API Release {
    void operator()(Pixel* pixels) const;
  };

  [[nodiscard]] std::size_t offset(int x, int y) const {
    return Size{size_.width, y}.area() + static_cast<std::size_t>(x);
  }

  Size size_;
  std::unique_ptr<Pixel, Release> pixels_;
};

using Image = BasicImage<Rgba8>;
using Image16 = BasicImage<Rgba16>;
using DepthImage = BasicImage<float>;
using StencilImage = BasicImage<std::uint8_t>;

extern template class BasicImage<Rgba8>;
extern template class BasicImage<Rgba16>;
extern template class BasicImage<float>;
extern template class BasicImage<std::uint8_t>;

}  // namespace touchstone
