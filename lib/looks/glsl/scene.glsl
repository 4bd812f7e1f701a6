// Shades the draws of every look. shader_interface.hpp mirrors its constants and blocks.
#version 450
#extension GL_GOOGLE_include_directive : require

#ifdef VERTEX
#define VARYING out
#else
#define VARYING in
#endif
layout(location = 0) VARYING vec4 v_color;
layout(location = 1) VARYING vec4 v_specular;
layout(location = 2) VARYING vec4 v_uvs;  // Of the first stage, then the second.
layout(location = 3) VARYING vec3 v_position;
layout(location = 4) VARYING vec3 v_normal;
layout(location = 5) VARYING vec3 v_tint;

#ifdef VERTEX

// This stage changes nothing, so it is run only as part of a replacement.

layout(set = 1, binding = 0, std140) uniform Target {
  vec2 size;
  float to_clip;  // 2 over the side of the viewport, which is centered on the target.
} target;

layout(location = 0) in vec4 corner;  // x, y, z, rhw.
layout(location = 1) in vec4 color;
layout(location = 2) in vec4 specular;
layout(location = 3) in vec4 uvs;
layout(location = 4) in ivec2 layers;  // For each stage, 0 if it has a texture and otherwise -1.
layout(location = 5) in vec3 position;
layout(location = 6) in vec3 normal;
layout(location = 7) in vec4 tint;

void main() {
  vec2 from_center = corner.xy + 0.5 - floor(0.5 * target.size);
  gl_Position = vec4(from_center * target.to_clip, corner.z, 1.0) / corner.w;
  v_color = color;
  v_specular = specular;
  v_uvs = uvs;
  v_position = position;
  v_normal = normal;
  v_tint = tint.rgb;
}

#else

#include "color.glsl"

// Each draw gets its own values of these, and so runs only the code that it needs.
layout(constant_id = 0) const uint draw_features = ~0u;
layout(constant_id = 1) const int key_count = 1;
layout(constant_id = 2) const int fill_count = 1;
layout(constant_id = 3) const int point_count = 1;
layout(constant_id = 4) const int light_slots = 64;
layout(constant_id = 5) const int shadow_taps = 2;  // Along each axis.

const uint STAGE2 = 0x2u, DITHER = 0x4u, ANISOTROPIC_COLOR = 0x10008u,
           CATMULL_ROM = 0x10u, B_SPLINE = 0x20u, EDGE_ADAPTIVE = 0x40u, GLYPH_COVERAGE = 0x80u,
           LINEAR_LIGHT = 0x100u, SURFACE = 0x200u, LIGHTING = 0x400u, SHADOWS = 0x800u,
           NORMAL_MAP = 0x1000u, MATERIAL_MAP = 0x2000u, EMISSIVE_MAP = 0x4000u,
           REFLECTIONS = 0x8000u, SEE_THROUGH = 0x20000u, ORTHOGRAPHIC = 0x40000u,
           TEXTURED = 0x80000u, SPECULAR_OR_FOG = 0x100000u, SEVERAL_CASCADES = 0x200000u,
           ANISOTROPIC_STAGE2 = 0x400000u, ANISOTROPIC_NORMALS = 0x800000u,
           ANISOTROPIC_MATERIAL = 0x1000000u, ANISOTROPIC_EMISSION = 0x2000000u;
const uint MODULATE = 0u, MODULATE2X = 1u, ADD = 2u, TEXTURE_ALPHA = 3u;

bool has(uint feature) { return (draw_features & feature) != 0u; }

layout(set = 2, binding = 0) uniform sampler2D color_texture;
layout(set = 2, binding = 1) uniform sampler2DShadow shadow_atlas;
layout(set = 2, binding = 2) uniform sampler2D normal_map;
layout(set = 2, binding = 3) uniform sampler2D material_map;
layout(set = 2, binding = 4) uniform samplerCube reflection_cube;
layout(set = 2, binding = 5) uniform sampler2D emissive_map;
layout(set = 2, binding = 6) uniform sampler2D stage2_texture;

layout(set = 3, binding = 0, std140) uniform Draw {
  vec3 fog_color;       bool fogs;
  vec3 dither_levels;   int first_map;  // The shadow map of its nearest point.
  vec3 glow;            uint light_mask;
  layout(offset = 60) bool adds_specular;
  layout(offset = 88) vec2 target_size;
  uint combine;         float opacity;
  float roughness;      float metalness;
  bool soft_terminator; bool cockpit;
} draw;

struct Light {
  vec3 vector; uint kind;
  vec3 color;  float intensity;
  float reach;
};
// Those that reach the draw: keys, then fills, then point lights.
layout(set = 3, binding = 1, std140) uniform Lights {
  uint count;
  uint keys_end;
  Light at[light_slots];
} lights;

struct ShadowMap {
  mat3x4 from_camera;  // A position, as a row, times this is its u and v in the atlas, and depth.
  vec4 drawn;          // The least u and v that lookups may center on, then the most.
  float texel;         // Its side, in camera space; 0 if there is no map.
  float end;           // The view depth at which a cascade ends.
};
layout(set = 3, binding = 2, std140) uniform Shadows {
  ShadowMap maps[5];  // The cascades, then the cockpit's.
  layout(offset = 408) vec2 spacing;  // Between taps.
} shadows;

layout(set = 3, binding = 3, std140) uniform Functions {
  vec4 surface_parameters;
  vec4 lighting_parameters;
  vec4 time;  // Seconds, then zeros.
} functions;

layout(location = 0) out vec4 result;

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

bool has_direction(vec3 v) { return dot(v, v) > 1e-36; }
vec3 unit(vec3 v) { return v * (has_direction(v) ? inversesqrt(dot(v, v)) : 0.0); }

#include "scene_sampling.glsl"
#include "scene_lighting.glsl"

// The texel times the vertex color, and all that the enhanced look adds to that.
vec4 shaded(vec4 vertex_color, vec2 uv) {
  vec4 texel = has(TEXTURED) ? color_texel(uv) : vec4(1.0);
  if (has(TEXTURED) && has(LINEAR_LIGHT)) texel.rgb = encoded(texel.rgb);
  Surface s = Surface(texel.rgb, texel.a, vec3(0.0), 1.0, 0.0, vec3(0.0), uv, vec3(0.0), vec3(0.0),
                      draw.target_size);
  if (has(SURFACE)) s.position = v_position;
  s.toEye = has(ORTHOGRAPHIC) ? vec3(0.0, 0.0, -1.0) : unit(-s.position);
  if (has(LIGHTING)) s.color *= clamp(v_tint, 0.0, 1.0);
  vec3 n = has(LIGHTING) && draw.light_mask != ~0u ? v_normal : vec3(0.0);
  bool takes_light = has_direction(n);
  n = unit(n);
  s.normal = n;
  float ambient = 1.0, occlusion = 1.0;
  if (has(NORMAL_MAP)) s.normal = mapped_normal(n, s.position, uv, ambient);
  bool material = has(MATERIAL_MAP);
  if (has(MATERIAL_MAP)) {
    vec4 maps = filtered(material_map, uv, has(ANISOTROPIC_MATERIAL));
    occlusion = maps.r;
    s.roughness = widened(maps.g * draw.roughness, has(NORMAL_MAP) ? maps.a : 1.0);
    s.metallic = saturated(maps.b * draw.metalness);
  }
  if (has(EMISSIVE_MAP)) {
    s.glow = filtered(emissive_map, uv, has(ANISOTROPIC_EMISSION)).rgb;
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
  if (takes_light && has_direction(given.normal)) s.normal = unit(given.normal);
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
    case MODULATE2X: return vec4(min(2.0 * c.rgb * t.rgb, 1.0), c.a);
    case ADD: return vec4(min(c.rgb + t.rgb, 1.0), c.a);
    case TEXTURE_ALPHA: return vec4(mix(c.rgb, t.rgb, t.a), c.a);
  }
  return vec4(mix(c.rgb, t.rgb, draw.opacity * t.a), draw.opacity * t.a * t.a);
}

void main() {
  // Multisampling shades a pixel's center even where that lies outside the triangle.
  vec4 c = shaded(clamp(v_color, 0.0, 1.0), v_uvs.xy);
  if (has(STAGE2)) c = combined(c, filtered(stage2_texture, v_uvs.zw, has(ANISOTROPIC_STAGE2)));
  if (has(SPECULAR_OR_FOG)) {
    vec4 specular = clamp(v_specular, 0.0, 1.0);
    if (draw.adds_specular) c.rgb = min(c.rgb + specular.rgb, 1.0);
    if (draw.fogs) c.rgb = mix(draw.fog_color, c.rgb, specular.a);
  }
  if (has(DITHER)) c.rgb = dithered(c.rgb, draw.dither_levels, gl_FragCoord.xy);
  result = c;
}

#endif
