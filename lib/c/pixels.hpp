// Pictures in a caller's memory.
#pragma once

#include <cstddef>
#include <string_view>

#include "touchstone/image.hpp"
#include "touchstone/touchstone.h"

namespace touchstone::c {

class CallerPixels {
 public:
  /// Throws Error, starting with `name`, unless the rows lie within the data.
  CallerPixels(std::string_view name, const TouchstonePixels* pixels);

  /// Throws Error if they have another size.
  void expect(Size size) const;
  [[nodiscard]] Image read() const;
  /// `image` has their size.
  void write(const Image& image) const;

 private:
  [[nodiscard]] std::size_t row_bytes() const;
  [[nodiscard]] std::byte* row(int y) const;
  void copy_row(const void* from, void* to) const;

  std::string_view name_;
  TouchstonePixels pixels_;
};

}  // namespace touchstone::c
