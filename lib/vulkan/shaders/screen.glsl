// Passes over a whole picture: copying, bloom, the finish and the gamma ramp.
#version 450
#extension GL_GOOGLE_include_directive : require

#ifdef VERTEX

layout(location = 0) out vec2 uv;

// One triangle that covers the target.
void main() {
  uv = vec2((gl_VertexIndex & 1) * 2, gl_VertexIndex & 2);
  gl_Position = vec4(2.0 * uv - 1.0, 0.0, 1.0);
}

#else

#include "color.glsl"

const uint COPY = 0u, BRIGHT = 1u, BLUR = 2u, FINISH = 3u, RAMP = 4u;

layout(set = 2, binding = 0) uniform sampler2D source;
layout(set = 2, binding = 1) uniform sampler2D blurred;
layout(set = 3, binding = 0, std140) uniform Screen {
  vec3 dither_levels;  // 0 for no dither.
  uint job;
  vec2 size;  // Of the target.
  vec2 blur_step;
  float bloom;
  float brightness;
  bool eases;
} screen;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

vec3 eased(vec3 c) {
  if (!screen.eases) return c;
  vec3 past = max(c - 0.8, 0.0);
  return min(c, 0.8) + 0.2 * past / (past + 0.2);
}

// A filter's rounding must not touch a picture that keeps its size.
vec4 source_here() {
  if (textureSize(source, 0) == ivec2(screen.size)) {
    return texelFetch(source, ivec2(gl_FragCoord.xy), 0);
  }
  return textureLod(source, uv, 0.0);
}

vec3 blur() {
  const float weights[5] = float[](0.227027, 0.1945946, 0.1216216, 0.054054, 0.016216);
  ivec2 last = ivec2(screen.size) - 1;
  vec3 sum = vec3(0.0);
  for (int i = -4; i <= 4; ++i) {
    ivec2 tap = clamp(ivec2(gl_FragCoord.xy) + i * ivec2(screen.blur_step), ivec2(0), last);
    sum += weights[abs(i)] * texelFetch(source, tap, 0).rgb;
  }
  return sum;
}

vec3 finished(vec3 c) {
  if (screen.bloom > 0.0) c += screen.bloom * textureLod(blurred, uv, 0.0).rgb;
  c = min(eased(c), 1.0);
  return screen.dither_levels.r > 0.0 ? dithered(c, screen.dither_levels, gl_FragCoord.xy) : c;
}

vec3 ramped(vec3 c) {
  if (screen.brightness <= 0.0) return vec3(0.0);
  return mix(pow(c, vec3(1.0 / screen.brightness)), c, equal(fract(c), vec3(0.0)));
}

void main() {
  result = source_here();
  switch (screen.job) {
    case BRIGHT: result.rgb = max(eased(result.rgb) - 0.35, 0.0); break;
    case BLUR: result.rgb = blur(); break;
    case FINISH: result.rgb = finished(result.rgb); break;
    case RAMP: result.rgb = ramped(result.rgb); break;
  }
}

#endif
