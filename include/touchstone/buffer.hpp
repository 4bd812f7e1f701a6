// Arrays that draws share.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "touchstone/error.hpp"

namespace touchstone {

/// An immutable array. Copies and slices share the elements and keep them alive.
template <typename T>
class Buffer {
 public:
  Buffer() = default;
  // NOLINTNEXTLINE(google-explicit-constructor): a vector is the usual way to give a buffer.
  Buffer(std::vector<T> elements) {
    auto owner = std::make_shared<const std::vector<T>>(std::move(elements));
    elements_ = *owner;
    owner_ = std::move(owner);
  }
  Buffer(std::initializer_list<T> elements) : Buffer(std::vector<T>(elements)) {}
  /// Refers to `elements`, which must not change while `owner` lives.
  Buffer(std::shared_ptr<const void> owner, std::span<const T> elements)
      : owner_(std::move(owner)), elements_(elements) {}

  /// Throws Error if the range does not lie in this buffer.
  [[nodiscard]] Buffer slice(std::size_t first, std::size_t count) const {
    if (first > size() || count > size() - first) throw Error("a slice reaches past its buffer");
    return {owner_, elements_.subspan(first, count)};
  }

  [[nodiscard]] std::span<const T> span() const { return elements_; }
  [[nodiscard]] const T* data() const { return elements_.data(); }
  [[nodiscard]] std::size_t size() const { return elements_.size(); }
  [[nodiscard]] bool empty() const { return elements_.empty(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size(); }
  const T& operator[](std::size_t index) const { return elements_[index]; }

 private:
  std::shared_ptr<const void> owner_;
  std::span<const T> elements_;
};

}  // namespace touchstone
