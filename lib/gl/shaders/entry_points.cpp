#include "gl/shaders/entry_points.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "gl/pixels/internal_formats.hpp"

namespace touchstone::gl {
namespace {

std::string whole_text(std::string_view declarations, std::string_view before,
                       std::string_view after) {
  return fmt::format("{}void gl__before() {{\n{}}}\nvoid gl__after() {{\n{}}}\n", declarations,
                     before, after);
}

std::string clamped(std::string_view name) {
  return fmt::format("{0} = clamp({0}, 0.0, 1.0);\n", name);
}

// A shader that gives neither distances nor a clip vertex has its position compared with the
// planes as they are. For an assembly program, they are first taken to clip space.
std::string clip_distance(const glsl::LinkedStage& stage, int plane) {
  if (stage.assigns("gl_ClipDistance")) {
    const bool exists = plane < stage.find("gl_ClipDistance")->type.length;
    return exists ? fmt::format("gl_ClipDistance[{}]", plane) : "0.0";
  }
  if (stage.assigns("gl_ClipVertex"))
    return fmt::format("dot(gl_ClipPlane[{}], gl_ClipVertex)", plane);
  const bool is_ours = stage.shaders[0]->language.privileged;
  return fmt::format("dot(gl_ClipPlane[{}]{}, gl_Position)", plane,
                     is_ours ? " * gl_ProjectionMatrixInverse" : "");
}

std::string_view interpolation_of(const glsl::Global& color, bool flat) {
  if (!color.interpolation) return flat ? "flat" : "";
  if (color.interpolation == glsl::Interpolation::flat) return "flat";
  return color.interpolation == glsl::Interpolation::no_perspective ? "noperspective" : "";
}

std::string alpha_test(GLenum function, const std::string& color) {
  constexpr std::array<std::string_view, 7> symbols{"", "<", "==", "<=", ">", "!=", ">="};
  if (function == GL_NEVER) return "discard;\n";
  return fmt::format("if (!({}.a {} gl__alpha_reference)) discard;\n", color,
                     symbols[function - GL_NEVER]);
}

// The nearest values that `format` holds.
std::string rounded(const ColorOutput& output, const InternalFormat& format) {
  const auto each_channel = [&](const Pixel& numbers) {
    return fmt::format("{}({:.1f})", output.type.name(),
                       fmt::join(std::span(numbers).first(output.type.rows), ", "));
  };
  if (is_integer(format.texels())) {
    const auto limit = [&](double end) {
      return each_channel(format.rounded({end, end, end, end}));
    };
    return fmt::format("{0} = clamp({0}, {1}, {2});\n", output.text(), limit(-0x1p32),
                       limit(0x1p32));
  }
  Pixel steps{};
  std::ranges::transform(format.precision.bits, steps.begin(),
                         [](int bits) { return (1 << bits) - 1; });
  return fmt::format("{0} = floor(clamp({0}, 0.0, 1.0) * {1} + 0.5) / {1};\n", output.text(),
                     each_channel(steps));
}

std::string rounded_outputs(const FragmentEntry& entry, const glsl::LinkedStage& stage,
                            const Locations& outputs) {
  std::string text;
  const bool is_shared = stage.assigns("gl_FragColor") &&
                         std::ranges::count(entry.targets, glsl::Base::none) < max_draw_buffers - 1;
  for (int target = 0; target < max_draw_buffers && !is_shared; ++target) {
    if (entry.rounded_to[target] == GL_NONE) continue;
    const ColorOutput output = color_output(stage, outputs, {target});
    if (output.type.base == entry.targets[target])
      text += rounded(output, internal_format(entry.rounded_to[target]));
  }
  return text;
}

// What GLSL ES 100 calls gl_FragDepth. The entry's GLSL lacks it, and so declares it.
constexpr std::string_view es_depth = "gl_FragDepthEXT";

constexpr std::string_view clamped_depth = R"(
{} = clamp({}, min(gl_DepthRange.near, gl_DepthRange.far),
           max(gl_DepthRange.near, gl_DepthRange.far));
)";

constexpr std::string_view fragment_declarations = R"(
in vec2 gl__point_coord;
float gl__coverage;
bool gl__is_left_out;
ivec2 gl__pixel;
uniform float gl__y_origin, gl__height, gl__alpha_reference;
uniform uint gl__polygon_stipple[32];
uniform vec3 gl__line;  // Its width, and its stipple's repeat and pattern.
)";

constexpr std::string_view polygon_stipple = R"(
if ((gl__polygon_stipple[gl__pixel.y] >> gl__pixel.x & 1u) == 0u) discard;
)";

// A line's first pixel has its center within half a pixel of its start.
constexpr std::string_view line_stipple = R"(
if ((int(gl__line.z) >> (int(gl__point_coord.x + 0.49) / int(gl__line.y) & 15) & 1) == 0) discard;
)";

constexpr std::string_view smooth_point = R"(
gl__coverage = (0.5 - length(gl__point_coord - 0.5)) / abs(dFdx(gl__point_coord.x)) + 0.5;
)";

constexpr std::string_view smooth_line = R"(
gl__coverage = min(gl__line.x * 0.5 + 0.5 - abs(gl__point_coord.y), gl__line.x);
)";

// At a slanted joint of wide lines, some drivers leave out pixels that are up to 60% covered. The
// bounds cannot tell what `fract` gives here, and so allow both.
constexpr std::string_view line_with_faded_ends = R"(
gl__coverage = clamp(max(gl__line.x, 1.0) * 0.5 + 0.5 - abs(gl__point_coord.y), 0.0, 1.0);
gl__is_left_out = gl__line.x > 1.0 && gl__coverage < 0.6 * fract(16.0 * gl__point_coord.y);
gl__coverage *= clamp(gl__point_coord.x, 0.0, 1.0);
)";

/// Gives the built-in inputs their values, and drops the fragments that are not covered.
std::string before_fragment(const FragmentEntry& entry, const glsl::LinkedStage& stage) {
  std::string text;
  if (stage.uses("gl_FragCoord") || entry.polygon_stipple) {
    text += "gl_FragCoord.y = gl_FragCoord.y * gl__y_direction + gl__y_origin;\n";
  }
  if (entry.polygon_stipple) text += "gl__pixel = ivec2(gl_FragCoord.xy) & 31;\n";
  if (stage.uses("gl_FragCoord")) {
    const auto layout = stage.find("gl_FragCoord")->coordinates.value_or(glsl::CoordinateLayout{});
    if (layout.upper_left) text += "gl_FragCoord.y = gl__height - gl_FragCoord.y;\n";
    if (layout.integer_centers) text += "gl_FragCoord.xy -= 0.5;\n";
  }
  const std::string_view point =
      entry.flips_point ? "vec2(gl__point_coord.x, 1.0 - gl__point_coord.y)" : "gl__point_coord";
  if (entry.is_point && stage.uses("gl_PointCoord"))
    text += fmt::format("gl_PointCoord = {};\n", point);
  const int units = stage.uses("gl_TexCoord") ? stage.find("gl_TexCoord")->type.length : 0;
  for (int unit = 0; unit < units; ++unit) {
    if ((entry.sprite_coordinates >> unit & 1) == 0) continue;
    text += fmt::format("gl_TexCoord[{}] = vec4({}, 0, 1);\n", unit, point);
  }
  if (entry.smooth_point) text += smooth_point;
  if (entry.smooth_line) text += entry.fades_line_ends ? line_with_faded_ends : smooth_line;
  return text;
}

/// A fragment that is dropped sooner would be missed by its neighbors' derivatives in loops.
std::string after_fragment(const FragmentEntry& entry, const glsl::LinkedStage& stage,
                           const Locations& outputs) {
  const bool smooth = entry.smooth_point || entry.smooth_line;
  std::string text;
  if (entry.polygon_stipple) text += polygon_stipple;
  if (entry.line_stipple) text += line_stipple;
  if (smooth) text += "if (gl__is_left_out || !(gl__coverage > 0.0)) discard;\n";
  std::string last;
  for (int target = 0; target < max_draw_buffers; ++target) {
    const ColorOutput output = color_output(stage, outputs, {target});
    const std::string color = output.text();
    if (output.type != glsl::Type{glsl::Base::real, 4} || color == last) continue;
    last = color;
    if (entry.clamps_colors) text += clamped(color);
    if (smooth) text += fmt::format("{}.a *= min(gl__coverage, 1.0);\n", color);
    if (entry.alpha_to_one) text += color + ".a = 1.0;\n";
    if (target == 0 && entry.alpha_test != GL_ALWAYS) text += alpha_test(entry.alpha_test, color);
  }
  const ColorOutput second = color_output(stage, outputs, {0, 1});
  if (entry.alpha_to_one && second.type == glsl::Type{glsl::Base::real, 4})
    text += second.text() + ".a = 1.0;\n";
  if (entry.clamps_depth) {
    const std::string_view depth = stage.uses(es_depth) ? es_depth : "gl_FragDepth";
    text += fmt::format(clamped_depth, depth, stage.assigns(depth) ? depth : "gl_FragCoord.z");
  }
  return text + rounded_outputs(entry, stage, outputs);
}

}  // namespace

std::string shader_text(const VertexEntry& entry, const glsl::LinkedStage& stage) {
  std::string declarations;
  // The library needs a position, even from a shader that gives none.
  std::string after = "gl_Position = gl_Position;\n";
  for (const char* const color :
       {"gl_FrontColor", "gl_BackColor", "gl_FrontSecondaryColor", "gl_BackSecondaryColor"}) {
    if (entry.clamps_colors && stage.assigns(color)) after += clamped(color);
  }
  if (entry.white_rgb) after += "gl_FrontColor.rgb = vec3(1);\n";
  if (entry.white_alpha) after += "gl_FrontColor.a = 1.0;\n";
  if (entry.sizes_points && stage.assigns("gl_PointSize")) {
    declarations += "out float gl__point_size;\n";
    after += "float size = clamp(gl_PointSize, gl_Point.sizeMin, gl_Point.sizeMax);\n";
    after += entry.rounds_points ? "gl__point_size = max(floor(size + 0.5), 1.0);\n"
                                 : "gl__point_size = max(size, 1.0);\n";
  }
  int distances = 0;
  for (int plane = 0; plane < glsl::capacity::clip_planes; ++plane) {
    if ((entry.clip_planes >> plane & 1) == 0) continue;
    after +=
        fmt::format("gl__clip_distances[{}] = {};\n", distances++, clip_distance(stage, plane));
  }
  if (distances > 0) declarations += fmt::format("out float gl__clip_distances[{}];\n", distances);
  return whole_text(declarations, "", after);
}

std::string shader_text(const FragmentEntry& entry, const glsl::LinkedStage& stage,
                        const Locations& outputs) {
  std::string declarations(fragment_declarations);
  std::string before = before_fragment(entry, stage);
  for (const std::string name : {"Color", "SecondaryColor"}) {
    if (!stage.uses("gl_" + name)) continue;
    declarations +=
        fmt::format("{0} in vec4 gl_Front{1}, gl_Back{1};\n",
                    interpolation_of(*stage.find("gl_" + name), entry.flat_colors), name);
    before += fmt::format(
        fmt::runtime(entry.two_sided ? "gl_{0} = gl_FrontFacing ? gl_Front{0} : gl_Back{0};\n"
                                     : "gl_{0} = gl_Front{0};\n"),
        name);
  }
  for (const glsl::Global& global : stage.globals) {
    if (global.storage != glsl::Storage::output || (global.built_in && global.name != es_depth))
      continue;
    declarations += fmt::format("out {} {};\n", global.type.name(), global.name);
  }
  return whole_text(declarations, before, after_fragment(entry, stage, outputs));
}

}  // namespace touchstone::gl
