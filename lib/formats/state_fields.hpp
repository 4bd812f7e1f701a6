// Reads and writes the values that frame and scene files share: colors, sizes and draw state.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "formats/json/field.hpp"
#include "formats/json/json.hpp"
#include "touchstone/color.hpp"
#include "touchstone/diff.hpp"
#include "touchstone/geometry.hpp"
#include "touchstone/state.hpp"
#include "touchstone/vertex.hpp"

namespace touchstone {

using TextureFinder = std::function<TextureRef(const Field& name)>;
using TextureNamer = std::function<std::string(const TextureRef& texture)>;

/// Reads the member `key` of `root`, a format's version, and refuses one that is past `newest`.
/// Call it before check_keys, since a newer file may have newer keys.
void read_version(const Field& root, std::string_view key, int newest);

/// "#rrggbb" or "#rrggbbaa".
Rgba8 read_color(const Field& field);
/// [width, height], each from 1 to the document's limit.
Size read_size(const Field& field);
/// [x, y, width, height].
Rect read_rect(const Field& field);
/// [u, v].
Uv read_uv_pair(const Field& field);
/// One mode, or a pair for u and v.
Addressing read_addressing(const Field& field);
/// A name, or an object.
Filter read_filter(const Field& field);
/// A name, or {"source", "destination", "equation"}.
Blend read_blend(const Field& field);
/// {"compare", "reference"}.
AlphaTest read_alpha_test(const Field& field);
/// {"threshold", "max_pixels"}.
Tolerance read_tolerance(const Field& field);

/// Sets what `object` says under state_keys<State>, and ignores its other keys. A `stage2`
/// may also have "uv", which is left to the caller.
void read_state(const Field& object, State& state, const TextureFinder& find_texture);

/// Adds to `object` what is not at its default. `stage2_uv`, if any, goes into the second stage.
void write_state(const State& state, Json& object, const TextureNamer& name_texture,
                 const std::optional<Json>& stage2_uv);
Json write_filter(const Filter& filter);
Json write_rect(Rect rect);

}  // namespace touchstone
