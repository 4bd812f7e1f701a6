// What drawing needs of shaders and fixed function. Those chapters define it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "gl/draw/surface.hpp"
#include "gl/vertices/attributes.hpp"
#include "touchstone/program_draw.hpp"

namespace touchstone::gl {

/// What is rasterized, after the polygon mode.
enum class Rasterized : std::uint8_t { points, lines, polygons };

enum class ShadingPurpose : std::uint8_t {
  draw,
  /// The vertex stage alone, for the raster position, selection and feedback. Its varyings are at
  /// the locations of `feedback_location`, and those that it does not write are left out.
  feedback,
  /// The fragment stage alone, for bitmaps and pixel rectangles. The vertex program hands on the
  /// position, which is in clip space, and the colors, fog coordinate and texture coordinates.
  pixels,
  /// No fragment stage, for transform feedback. The first outputs are the words to capture.
  capture,
};

namespace feedback_location {
inline constexpr int color = 0;
inline constexpr int secondary_color = 1;
inline constexpr int fog_coordinate = 2;
inline constexpr int texture_coordinates = 3;  ///< Of unit 0, which the others follow.
}  // namespace feedback_location

struct ShadingRequest {
  const DrawSurface& surface;
  ShadingPurpose purpose = ShadingPurpose::draw;
  Rasterized rasterized = Rasterized::polygons;
  /// The attributes that differ between vertices. Any other is its current_value(), and may be
  /// read as an input or put in a uniform, whichever is faster.
  AttributeSet varying = 0;
  AttributeSet homogeneous = ~AttributeSet{0};  ///< Those of them whose w may differ from 1.
  /// For polygons while their stipple is on: 32 rows from the bottom, with bit x for column x.
  const std::array<std::uint32_t, 32>* stipple = nullptr;
  bool is_other_way = false;  ///< Whether it is for an OtherDraw.
};

/// The attribute that a location of the vertex program reads.
struct ShadingInput {
  int location = 0;
  Attribute attribute = Attribute::position;
};

/// Raises the error that a draw now has, such as for samplers of two types on one unit. Returns
/// false if draws do nothing, as in ES without a program.
bool check_shading(Context& c);

struct GeometryShader {
  int input_corners = 3;  ///< 4 or 6 with adjacency.
  int output_corners = 3;
  bool sets_layer = false;
};

/// That of the program in use, if it has one.
std::optional<GeometryShader> geometry_shader(Context& c);

/// Whether that program may read a primitive's number, which starts again at each glBegin.
bool numbers_primitives(Context& c);

/// How many words transform feedback takes for each buffer in turn.
std::span<const int> captured_words(Context& c);

/// Sets the programs of `draw`, with their uniforms and textures, or else the fixed stages' members
/// of its state: textures, specular, fog and the alpha test. The rest of its state is set already.
/// Returns the vertex program's inputs.
std::vector<ShadingInput> shade(Context& c, const ShadingRequest& request, ProgramDraw& draw);

}  // namespace touchstone::gl
