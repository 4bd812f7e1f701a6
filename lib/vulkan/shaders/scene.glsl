// Draws triangles in every look. shader_interface.hpp mirrors its constants and blocks.
#version 450
#extension GL_GOOGLE_include_directive : require

// Clip space has w = 1, so that coverage and depth never depend on rhw. The varyings are therefore
// multiplied by rhw, and the fragment stage divides by it.
#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif
layout(location = 0) VARYING float v_rhw;
layout(location = 1) VARYING vec4 v_color;
layout(location = 2) VARYING vec4 v_specular;
layout(location = 3) VARYING vec4 v_uvs;  // Of the first stage, then the second.
layout(location = 4) flat VARYING ivec2 v_layers;  // Likewise; -1 is white.
layout(location = 5) VARYING vec3 v_position;
layout(location = 6) VARYING vec3 v_normal;
layout(location = 7) VARYING vec3 v_tint;

#ifdef VERTEX

layout(set = 1, binding = 0, std140) uniform Target {
  vec2 size;
  float to_clip;  // 2 over the side of the viewport, which is centered on the target.
} target;

layout(location = 0) in vec4 corner;  // x, y, z, rhw.
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 specular;
layout(location = 3) in vec4 uvs;
layout(location = 4) in ivec2 layers;
layout(location = 5) in vec3 position;
layout(location = 6) in vec3 normal;
layout(location = 7) in vec4 tint;

invariant gl_Position;

void main() {
  vec2 from_center = corner.xy + 0.5 - floor(0.5 * target.size);
  gl_Position = vec4(from_center * target.to_clip, corner.z, 1.0);
  v_rhw = corner.w;
  v_color = color * corner.w;
  v_specular = specular * corner.w;
  v_uvs = uvs * corner.w;
  v_layers = layers;
  v_position = position * corner.w;
  v_normal = normal * corner.w;
  v_tint = tint.rgb * corner.w;
}

#else

#include "color.glsl"

const uint ALPHA_TEST = 0x1u, STAGE2 = 0x2u, DITHER = 0x4u, GPU_FILTERING = 0x8u,
           CATMULL_ROM = 0x10u, B_SPLINE = 0x20u, EDGE_ADAPTIVE = 0x40u, GLYPH_COVERAGE = 0x80u,
           LINEAR_LIGHT = 0x100u, SURFACE = 0x200u, LIGHTING = 0x400u, SHADOWS = 0x800u,
           NORMAL_MAP = 0x1000u, MATERIAL_MAP = 0x2000u, EMISSIVE_MAP = 0x4000u,
           REFLECTIONS = 0x8000u, OWN_ANISOTROPY = 0x10000u, SEE_THROUGH = 0x20000u,
           ORTHOGRAPHIC = 0x40000u, GENERAL_FILTER = 0x80000u;
const uint BILINEAR = 0u, POINT = 1u, TRILINEAR = 2u, GENERAL = 3u;
const uint TEXEL_LINEAR = 0u, MIP_NEAREST = 0u, MIP_NONE = 2u;
const uint ADDRESS_WRAP = 0u, ADDRESS_MIRROR = 2u, ADDRESS_BORDER = 3u;
const uint MODULATE = 0u, MODULATE2X = 1u, ADD = 2u, TEXTURE_ALPHA = 3u;
const uint KEY = 0u, FILL = 1u;
const int COCKPIT_MAP = 4;

layout(set = 2, binding = 0) uniform sampler2DArray color_texture;
layout(set = 2, binding = 1) uniform sampler2DArrayShadow shadow_maps;
layout(set = 2, binding = 2) uniform sampler2DArray normal_map;
layout(set = 2, binding = 3) uniform sampler2DArray material_map;
layout(set = 2, binding = 4) uniform samplerCube reflection_cube;
layout(set = 2, binding = 5) uniform sampler2DArray emissive_map;
layout(set = 2, binding = 6) uniform sampler2DArray stage2_texture;

struct GeneralFilter {
  vec4 border;
  float level_bias; float min_level; float max_level; uint mip;
  uvec2 address;    uint minify;     uint magnify;
};
layout(set = 3, binding = 0, std140) uniform Draw {
  vec3 fog_color;       bool fogs;
  vec3 dither_levels;   uint features;
  vec3 glow;            uint light_mask;
  vec3 map_layers;      bool adds_specular;  // The layers of the normal, material and emissive maps.
  bvec3 alpha_passes;   float alpha_reference;  // If it is less, equal and greater.
  uvec2 filters;        vec2 target_size;
  uint combine;         float opacity;
  float roughness;      float metalness;
  bool soft_terminator; bool cockpit;
  GeneralFilter general_filters[2];  // Of each stage whose entry in `filters` is GENERAL.
} draw;

struct Light {
  vec3 vector; uint kind;
  vec3 color;  float intensity;
  float reach; uint mask;
};
layout(set = 3, binding = 1, std140) uniform Lights {
  uint count;
  uint keys_end;  // One past the last key.
  Light at[64];
} lights;

struct ShadowMap {
  mat3x4 from_camera;  // A position, as a row, times this is its u, v and depth.
  vec4 drawn;          // The least u and v that lookups may center on, then the most.
  float texel;         // Its side, in camera space; 0 if there is no map.
  float end;           // The view depth at which a cascade ends.
};
layout(set = 3, binding = 2, std140) uniform Shadows {
  ShadowMap maps[5];
  int taps;  // Along each axis.
  float spacing;
} shadows;

layout(set = 3, binding = 3, std140) uniform Functions {
  vec4 surface_parameters;
  vec4 lighting_parameters;
  vec4 time;  // Seconds, then zeros.
} functions;

layout(location = 0) out vec4 result;

#ifdef SPECIALIZED
layout(constant_id = 0) const uint specialized_features = 0u;
bool has(uint feature) { return (specialized_features & feature) != 0u; }
#else
bool has(uint feature) { return (draw.features & feature) != 0u; }
#endif

// A pixel after its textures are read, and before it is lit.
struct Surface {
  vec3 color;  // Encoded.
  float alpha;
  vec3 normal;  // Zero if the pixel takes no light.
  float roughness;
  float metallic;
  vec3 glow;
  vec2 uv;
  vec3 position;
  vec3 toEye;
  vec2 frameSize;
};

// user_functions

float square(float x) { return x * x; }
float saturated(float x) { return clamp(x, 0.0, 1.0); }

vec3 unit(vec3 v) { return dot(v, v) > 1e-36 ? normalize(v) : vec3(0.0); }

#include "scene_sampling.glsl"
#include "scene_lighting.glsl"

// The texel times the vertex color, and all that the enhanced look adds to that.
vec4 shaded(vec4 vertex_color, vec2 uv) {
  vec4 texel = color_texel(uv);
  Surface s = Surface(has(LINEAR_LIGHT) ? encoded(texel.rgb) : texel.rgb, texel.a, vec3(0.0), 1.0,
                      0.0, vec3(0.0), uv, vec3(0.0), vec3(0.0), draw.target_size);
  if (has(SURFACE)) s.position = v_position / v_rhw;
  s.toEye = has(ORTHOGRAPHIC) ? vec3(0.0, 0.0, -1.0) : unit(-s.position);
  if (has(LIGHTING)) s.color *= clamp(v_tint / v_rhw, 0.0, 1.0);
  vec3 n = has(LIGHTING) && draw.light_mask != ~0u ? unit(v_normal / v_rhw) : vec3(0.0);
  bool takes_light = n != vec3(0.0);
  s.normal = has(NORMAL_MAP) ? mapped_normal(n, s.position, uv) : n;
  float ambient = has(NORMAL_MAP) && takes_light ? max(dot(s.normal, n), 0.0) : 1.0;
  float occlusion = 1.0;
  bool material = has(MATERIAL_MAP);
  if (has(MATERIAL_MAP)) {
    vec4 maps = map_texel(material_map, draw.map_layers.y);
    occlusion = maps.r;
    s.roughness = widened(maps.g * draw.roughness, has(NORMAL_MAP) ? maps.a : 1.0);
    s.metallic = saturated(maps.b * draw.metalness);
  }
  if (has(EMISSIVE_MAP)) {
    s.glow = map_texel(emissive_map, draw.map_layers.z).rgb;
    s.glow = draw.glow * (has(LINEAR_LIGHT) ? encoded(s.glow) : s.glow);
  }
#ifdef USER_SURFACE
  Surface given = s;
  surface(given, functions.surface_parameters, functions.time.x);
  if (given.roughness != s.roughness || given.metallic != s.metallic) {
    material = true;
    s.roughness = clamp(given.roughness, 0.045, 1.0);
    s.metallic = saturated(given.metallic);
  }
  if (takes_light && given.normal != vec3(0.0)) s.normal = unit(given.normal);
  s.color = given.color;
  s.alpha = given.alpha;
  s.glow = given.glow;
#endif

  vec3 baked = vertex_color.rgb * ambient * occlusion;
  vec3 rgb = s.color * baked;
  if (has(LIGHTING) && takes_light) {
    vec3 linear = decoded(s.color), f0 = mix(vec3(0.04), linear, s.metallic);
    vec3 diffuse = vec3(0.0), gloss = vec3(0.0);
    float key = has(SHADOWS) && faces_a_key(s.normal) ? key_share(s.position, n) : 1.0;
    add_lights(s, material, f0, key, diffuse, gloss);
    if (has(REFLECTIONS) && material) gloss += occlusion * reflection(s, f0);
    if (has(LINEAR_LIGHT)) {
      rgb += encoded(linear * (1.0 - s.metallic) * min(diffuse, 1.0) + gloss);
    } else if (material) {
      rgb += s.color * (1.0 - s.metallic) * diffuse + gloss;
    } else {
      rgb = s.color * min(baked + diffuse, 1.0);
    }
  }
  return clamp(vec4(rgb + s.glow, s.alpha * (has(SEE_THROUGH) ? 1.0 : vertex_color.a)), 0.0, 1.0);
}

vec4 combined(vec4 c, vec4 t) {
  switch (draw.combine) {
    case MODULATE: return c * t;
    case MODULATE2X: return vec4(2.0 * c.rgb * t.rgb, c.a);
    case ADD: return vec4(c.rgb + t.rgb, c.a);
    case TEXTURE_ALPHA: return vec4(mix(c.rgb, t.rgb, t.a), c.a);
  }
  return vec4(mix(c.rgb, t.rgb, draw.opacity * t.a), draw.opacity * t.a * t.a);
}

bool passes_alpha_test(float alpha) {
  float level = floor(255.0 * alpha + 0.5);
  if (level == draw.alpha_reference) return draw.alpha_passes.y;
  return level < draw.alpha_reference ? draw.alpha_passes.x : draw.alpha_passes.z;
}

void main() {
  // Multisampling shades a pixel's center even where that lies outside the triangle.
  vec4 c = shaded(clamp(v_color / v_rhw, 0.0, 1.0), v_uvs.xy / v_rhw);
  vec4 specular = clamp(v_specular / v_rhw, 0.0, 1.0);
  if (has(STAGE2)) c = combined(c, filtered(stage2_texture, v_uvs.zw, v_layers.y, 1, true));
  c.rgb = min(draw.adds_specular ? c.rgb + specular.rgb : c.rgb, 1.0);
  if (draw.fogs) c.rgb = mix(draw.fog_color, c.rgb, specular.a);
  if (has(ALPHA_TEST) && !passes_alpha_test(c.a)) discard;
  if (has(DITHER)) c.rgb = dithered(c.rgb, draw.dither_levels, gl_FragCoord.xy);
  result = c;
}

#endif
