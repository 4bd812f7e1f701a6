// Mixes the two layers of an array that suit the height: sand, grass, rock or snow.
#version 450

layout(binding = 1, std140) uniform Light { float sunlight; };
layout(binding = 2) uniform sampler2DArray grounds;

layout(location = 0) in float height;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  float band = clamp(3.0 * height, 0.0, 2.999);
  vec3 lower = texture(grounds, vec3(uv, floor(band))).rgb;
  vec3 upper = texture(grounds, vec3(uv, floor(band) + 1.0)).rgb;
  float sun = sunlight * max(dot(normalize(normal), vec3(0.48, 0.64, 0.6)), 0.0);
  result = vec4(mix(lower, upper, smoothstep(0.2, 0.8, fract(band))) * (0.25 + sun), 1.0);
}
