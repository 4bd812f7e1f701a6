// Which of a client's formats and types go with an internal format. Only ES restricts them.
#pragma once

#include "gl/pixels/internal_formats.hpp"

namespace touchstone::gl {

struct FormatAndType {
  GLenum format;
  GLenum type;
};

/// What holds the format's own bits, if each channel is a whole number of bytes.
FormatAndType natural_client_format(const InternalFormat& format);

/// What `name` stands for. If it has no size, the client's type gives one. Raises
/// GL_INVALID_OPERATION if they do not go together.
const InternalFormat& es_internal_format(const Context& c, GLenum name, FormatAndType client);
/// Likewise, unless `client` may change an image of `format`.
void require_es_update(const InternalFormat& format, FormatAndType client);

}  // namespace touchstone::gl
