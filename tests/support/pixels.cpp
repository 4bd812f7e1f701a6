#include "support/pixels.hpp"

#include <algorithm>
#include <cstdlib>

#include "touchstone/error.hpp"

namespace touchstone {

std::ostream& operator<<(std::ostream& stream, Rgba8 color) {
  return stream << '(' << +color.r << ", " << +color.g << ", " << +color.b << ", " << +color.a
                << ')';
}

testing::AssertionResult same_pixels(const Image& expected, const Image& actual, int levels) {
  if (expected.size() != actual.size()) {
    return testing::AssertionFailure()
           << "expected " << expected.width() << 'x' << expected.height() << ", found "
           << actual.width() << 'x' << actual.height();
  }
  for (int y = 0; y < expected.height(); ++y) {
    for (int x = 0; x < expected.width(); ++x) {
      const Rgba8 a = expected.at(x, y);
      const Rgba8 b = actual.at(x, y);
      if (std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b),
                    std::abs(a.a - b.a)}) > levels) {
        return testing::AssertionFailure()
               << "pixel (" << x << ", " << y << "): expected " << a << ", found " << b;
      }
    }
  }
  return testing::AssertionSuccess();
}

std::string error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(no error)";
}

}  // namespace touchstone
