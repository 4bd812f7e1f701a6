// An image in a display list. The pixel chapters define keep_image.
#pragma once

#include <functional>
#include <optional>

#include "gl/context/types.hpp"

namespace touchstone::gl {

/// An image as a command was given it. Nothing has been checked.
struct ImageArgument {
  int dimensions = 2;  ///< 3 if the command has a depth.
  GLsizei width = 1;
  GLsizei height = 1;
  GLsizei depth = 1;
  GLenum format =
      GL_COLOR_INDEX;  ///< These two are the defaults for glBitmap and glPolygonStipple.
  GLenum type = GL_BITMAP;
  std::optional<GLsizei> compressed_bytes{};  ///< If it has these, the rest does not matter.
  const void* pixels = nullptr;               ///< Or an offset in the unpack buffer.
};

/// Calls `command` with the kept pixels, while the unpack state is what reads them rightly.
using KeptImage = std::function<void(Context&, const std::function<void(const void*)>& command)>;

/// Copies what the command would read now. If the arguments are bad it keeps a null pointer, so
/// that the command raises its error when the list is called.
KeptImage keep_image(Context& c, const ImageArgument& image);

}  // namespace touchstone::gl
