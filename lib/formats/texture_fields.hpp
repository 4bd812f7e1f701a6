// Reads the entries that name a texture's files.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "formats/json/field.hpp"
#include "touchstone/texture_io.hpp"

namespace touchstone {

/// false, "box" or "linear_light". True gives none, which stands for the file's own chain.
std::optional<Mips> read_mips(const Field& field);

/// Loads a texture for each entry, in parallel, within the document's limits. An entry is
/// {"file", "mips"}, {"file", "offset", "size", "format", "mips"} for raw texels, or {"levels"}.
/// Only the first kind is compressed or cut down as `options` ask.
std::vector<TextureRef> read_textures(std::span<const Field> entries, TextureOptions options,
                                      std::vector<std::string>& warnings);

}  // namespace touchstone
