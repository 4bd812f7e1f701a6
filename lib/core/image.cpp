#include "touchstone/image.hpp"

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "core/size_check.hpp"

namespace touchstone {
namespace {

// A cache line, so that threads which fill neighbouring tiles share none.
constexpr std::align_val_t alignment{64};

}  // namespace

template <typename Pixel>
void BasicImage<Pixel>::Release::operator()(Pixel* pixels) const {
  ::operator delete(pixels, alignment);
}

template <typename Pixel>
BasicImage<Pixel> BasicImage<Pixel>::uninitialized(Size size) {
  check_size("image size", size);
  BasicImage image;
  image.pixels_.reset(static_cast<Pixel*>(::operator new(size.area() * sizeof(Pixel), alignment)));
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

}  // namespace touchstone
