#include "gl/shaders/built_in_uniforms.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "core/invariant.hpp"
#include "core/portable_math.hpp"
#include "gl/assembly/programs.hpp"
#include "gl/context/context.hpp"
#include "gl/draw/fragment_state.hpp"
#include "gl/fixed/coloring.hpp"
#include "gl/fixed/lighting.hpp"
#include "gl/fixed/texturing.hpp"
#include "gl/fixed/transforms.hpp"
#include "glsl/text/prefix.hpp"

namespace touchstone::gl {
namespace {

using glsl::take;

Vec4 column(const Matrix& m, std::size_t i) {
  return {m[i * 4], m[i * 4 + 1], m[i * 4 + 2], m[i * 4 + 3]};
}
Vec4 times(const Vec4& a, const Vec4& b) {
  return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]};
}
float length(const Vec4& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

Vec4 normalized(const Vec4& v) {
  const float size = length(v);
  return size > 0 ? Vec4{v[0] / size, v[1] / size, v[2] / size, 0} : Vec4{};
}

Matrix normal_matrix(Context& c) { return transposed(inverse(modelview_matrix(c))); }

using MatrixSource = Matrix (*)(Context&, int unit);

MatrixSource take_matrix(std::string_view& name) {
  if (take(name, "ModelViewMatrix")) return [](Context& c, int) { return modelview_matrix(c); };
  if (take(name, "ProjectionMatrix")) return [](Context& c, int) { return projection_matrix(c); };
  if (take(name, "TextureMatrix"))
    return [](Context& c, int unit) { return texture_matrix(c, unit); };
  if (take(name, "_ProgramMatrix"))
    return [](Context& c, int index) { return program_matrix(c, index); };
  if (!take(name, "ModelViewProjectionMatrix")) return nullptr;
  return [](Context& c, int) { return product(projection_matrix(c), modelview_matrix(c)); };
}

void light_source(const DrawState& draw, int index, Slots out) {
  const Light& light = draw.c.state<LightingState>().lights[index];
  Vec4 half = normalized(light.position);
  half[2] += 1;
  half = normalized(half);
  half[3] = 1;
  const auto [x, y, z] = light.spot_direction;
  out.put(light.ambient, light.diffuse, light.specular, light.position, half, Vec4{x, y, z},
          light.spot_exponent, light.spot_cutoff,
          static_cast<float>(portable::sin_cos_degrees(light.spot_cutoff).cos),
          light.attenuation[0], light.attenuation[1], light.attenuation[2]);
}

/// What follows gl_Front or gl_Back, which is `side`.
BuiltInUniform sided_uniform(std::string_view name, int side) {
  const auto material = [side](const DrawState& draw, Attribute front) {
    return material_value(draw.c, front + side);
  };
  using enum Attribute;
  if (name == "Material") {
    return [=](const DrawState& draw, int, Slots out) {
      out.put(material(draw, material_emission), material(draw, material_ambient),
              material(draw, material_diffuse), material(draw, material_specular),
              material(draw, material_shininess));
    };
  }
  if (name == "LightProduct") {
    return [=](const DrawState& draw, int index, Slots out) {
      const Light& light = draw.c.state<LightingState>().lights[index];
      out.put(times(material(draw, material_ambient), light.ambient),
              times(material(draw, material_diffuse), light.diffuse),
              times(material(draw, material_specular), light.specular));
    };
  }
  return [=](const DrawState& draw, int, Slots out) {
    Vec4 scene = times(material(draw, material_ambient), draw.c.state<LightingState>().ambient);
    for (std::size_t i = 0; i < 3; ++i) scene[i] += material(draw, material_emission)[i];
    scene[3] = material(draw, material_diffuse)[3];
    out.put(scene);
  };
}

struct Row {
  std::string_view name;  ///< Without its gl_.
  void (*write)(const DrawState& draw, int index, Slots out);
};

constexpr auto built_in_rows = std::to_array<Row>({
    {"DepthRange",
     [](const DrawState& draw, int, Slots out) {
       const auto [near, far] = draw.c.state<ViewportState>().depth_range;
       out.put(static_cast<float>(near), static_cast<float>(far), static_cast<float>(far - near));
     }},
    {"NormalMatrix",
     [](const DrawState& draw, int, Slots out) {
       const Matrix m = normal_matrix(draw.c);
       out.put(column(m, 0), column(m, 1), column(m, 2));
     }},
    {"NormalScale",
     [](const DrawState& draw, int, Slots out) { out.put(1 / length(column(normal_matrix(draw.c), 2))); }},
    {"ClipPlane",
     [](const DrawState& draw, int index, Slots out) {
       out.put(draw.c.state<TransformState>().clip_planes[index]);
     }},
    {"Point",
     [](const DrawState& draw, int, Slots out) {
       const PointState& point = draw.c.state<PointState>();
       out.put(point.size, point.min_size, point.max_size, point.fade_threshold, point.attenuation[0],
               point.attenuation[1], point.attenuation[2]);
     }},
    {"LightSource", light_source},
    {"LightModel", [](const DrawState& draw, int, Slots out) { out.put(draw.c.state<LightingState>().ambient); }},
    {"TextureEnvColor",
     [](const DrawState& draw, int unit, Slots out) { out.put(draw.c.state<TexturingState>().units[unit].color); }},
    {"Fog",
     [](const DrawState& draw, int, Slots out) {
       const FogState& fog = draw.c.state<FogState>();
       out.put(fog.color, fog.density, fog.start, fog.end, fog.end == fog.start ? 1 : 1 / (fog.end - fog.start));
     }},
    {"_y_direction",
     [](const DrawState& draw, int, Slots out) { out.put(draw.request.surface.top_first ? -1.F : 1.F); }},
    {"_y_origin",
     [](const DrawState& draw, int, Slots out) {
       const DrawSurface& surface = draw.request.surface;
       out.put(static_cast<float>(surface.top_first ? surface.size.height : 0));
     }},
    {"_height", [](const DrawState& draw, int, Slots out) { out.put(static_cast<float>(draw.request.surface.size.height)); }},
    {"_alpha_reference",
     [](const DrawState& draw, int, Slots out) { out.put(draw.c.state<AlphaTestState>().reference); }},
    {"_polygon_stipple", [](const DrawState& draw, int row, Slots out) { *out.next = (*draw.request.stipple)[row]; }},
    {"_line",
     [](const DrawState& draw, int, Slots out) {
       const LineState& line = draw.c.state<LineState>();
       out.put(Vec4{line.width, static_cast<float>(line.stipple_repeat), static_cast<float>(line.stipple_pattern)});
     }},
});

}  // namespace

void Slots::put_one(const Vec4& value) {
  std::memcpy(next, value.data(), sizeof(value));
  next += slot_words;
}

BuiltInUniform built_in_uniform(std::string_view name) {
  take(name, "gl_");
  if (const MatrixSource source = take_matrix(name)) {
    const bool inverts = take(name, "Inverse");
    return
        [source, inverts, transposes = !name.empty()](const DrawState& draw, int unit, Slots out) {
          Matrix m = source(draw.c, unit);
          if (inverts) m = inverse(m);
          if (transposes) m = transposed(m);
          out.put(column(m, 0), column(m, 1), column(m, 2), column(m, 3));
        };
  }
  if (take(name, "Front")) return sided_uniform(name, 0);
  if (take(name, "Back")) return sided_uniform(name, 1);
  if (const bool eye = take(name, "EyePlane"); eye || take(name, "ObjectPlane")) {
    return [eye, coordinate = std::string_view("STRQ").find(name)](const DrawState& draw, int unit,
                                                                   Slots out) {
      const Generator& generator =
          draw.c.state<TexturingState>().units[unit].generators[coordinate];
      out.put(eye ? generator.eye_plane : generator.object_plane);
    };
  }
  if (const bool local = take(name, "_local_"); local || take(name, "_env_")) {
    const ShaderStage stage = name[0] == 'v' ? ShaderStage::vertex : ShaderStage::fragment;
    return
        [=, index = std::stoi(std::string(name.substr(1)))](const DrawState& draw, int, Slots out) {
          out.put(assembly::parameter(draw.c, stage, local, index));
        };
  }
  const auto row = std::ranges::find(built_in_rows, name, &Row::name);
  invariant(row != built_in_rows.end());
  return row->write;
}

}  // namespace touchstone::gl
