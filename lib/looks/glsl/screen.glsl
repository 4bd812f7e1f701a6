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

// Each pass gets its own values of these.
layout(constant_id = 0) const uint job = FINISH;
layout(constant_id = 1) const uint resizes = 1u;  // Whether the source has another size.

layout(set = 2, binding = 0) uniform sampler2D source;
layout(set = 2, binding = 1) uniform sampler2D blurred;
layout(set = 3, binding = 0, std140) uniform Screen {
  vec3 dither_levels;  // 0 for no dither.
  layout(offset = 16) vec2 size;  // Of the target.
  vec2 blur_step;
  float bloom;
  float brightness;
  bool eases;
} screen;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

vec3 eased(vec3 c) {
  if (!screen.eases) return c;
  return min(c, 0.8) + (0.2 - 0.04 / max(c - 0.6, 0.2));
}

// A filter's rounding must not touch a picture that keeps its size.
vec4 source_here() {
  if (resizes != 0u) return textureLod(source, uv, 0.0);
  return texelFetch(source, ivec2(gl_FragCoord.xy), 0);
}

// Nine texels, the outer eight read in pairs by bilinear taps.
vec3 blur() {
  const float weights[5] = float[](0.227027, 0.1945946, 0.1216216, 0.054054, 0.016216);
  vec3 sum = weights[0] * textureLod(source, uv, 0.0).rgb;
  for (int i = 1; i <= 3; i += 2) {
    float pair = weights[i] + weights[i + 1];
    vec2 offset = (float(i) + weights[i + 1] / pair) * screen.blur_step / screen.size;
    sum += pair * (textureLod(source, uv - offset, 0.0) + textureLod(source, uv + offset, 0.0)).rgb;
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
  result = job == BLUR ? vec4(blur(), 1.0) : source_here();
  switch (job) {
    case BRIGHT: result.rgb = max(eased(result.rgb) - 0.35, 0.0); break;
    case FINISH: result.rgb = finished(result.rgb); break;
    case RAMP: result.rgb = ramped(result.rgb); break;
  }
}

#endif
