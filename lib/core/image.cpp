#include "touchstone/image.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

#include "core/large_memory.hpp"
#include "core/size_check.hpp"

namespace touchstone {

template <typename Pixel>
void BasicImage<Pixel>::Release::operator()(Pixel* pixels) const {
  free_large(pixels);
}

template <typename Pixel>
BasicImage<Pixel> BasicImage<Pixel>::uninitialized(Size size) {
  check_size("image size", size);
  BasicImage image;
  image.pixels_.reset(make_large_array<Pixel>(size.area()).release());
  image.size_ = size;
  return image;
}

template <typename Pixel>
BasicImage<Pixel>::BasicImage(Size size, Pixel fill) : BasicImage(uninitialized(size)) {
  std::ranges::fill(pixels(), fill);
}

template <typename Pixel>
BasicImage<Pixel>::BasicImage(const BasicImage& other)
    : BasicImage(other.empty() ? BasicImage() : uninitialized(other.size_)) {
  std::ranges::copy(other.pixels(), pixels_.get());
}

template <typename Pixel>
BasicImage<Pixel>::BasicImage(BasicImage&& other) noexcept
    : size_(std::exchange(other.size_, {})), pixels_(std::move(other.pixels_)) {}

template <typename Pixel>
BasicImage<Pixel>& BasicImage<Pixel>::operator=(BasicImage other) noexcept {
  size_ = other.size_;
  pixels_ = std::move(other.pixels_);
  return *this;
}

template <typename Pixel>
bool BasicImage<Pixel>::operator==(const BasicImage& other) const {
  return size_ == other.size_ &&
         (empty() || std::memcmp(pixels_.get(), other.pixels_.get(), pixels().size_bytes()) == 0);
}

template class BasicImage<Rgba8>;
template class BasicImage<Rgba16>;
template class BasicImage<float>;
template class BasicImage<std::uint8_t>;

}  // namespace touchstone
