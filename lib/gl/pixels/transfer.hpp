// The pixel transfer: scales, biases, shifts and maps.
#pragma once

#include <span>

#include "gl/context/types.hpp"
#include "gl/pixels/pixel.hpp"

namespace touchstone::gl {

/// Whether transfer_pixels() would do anything to pixels of this kind.
bool transfer_changes(Context& c, PixelKind kind);

/// Color indices become colors. Colors are not clamped, but depths are.
void transfer_pixels(Context& c, PixelKind kind, std::span<Pixel> pixels);

}  // namespace touchstone::gl
