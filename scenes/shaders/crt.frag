// A post effect: a curved tube with scan lines and a shadow mask.
// Parameters, each added to a default: curvature, depth of the lines, depth of the mask.
#version 450

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
layout(set = 2, binding = 0) uniform sampler2D frame;
layout(set = 3, binding = 0, std140) uniform Effect {
  vec4 size_and_time;
  vec4 parameters;
};

void main() {
  vec3 amount = vec3(0.08, 0.3, 0.2) + parameters.xyz;
  vec2 from_center = 2.0 * uv - 1.0;
  vec2 on_glass = from_center * (1.0 + amount.x * from_center.yx * from_center.yx);
  vec2 margin = (1.0 - abs(on_glass)) * size_and_time.xy;
  float inside = smoothstep(0.0, 4.0, min(margin.x, margin.y));

  ivec2 pixel = ivec2(gl_FragCoord.xy);
  float line = pixel.y % 2 == 0 ? 1.0 : 1.0 - amount.y;
  vec3 mask = vec3(1.0 - amount.z);
  mask[pixel.x % 3] = 1.0 + amount.z;
  float falloff = 1.25 - 0.3 * dot(on_glass, on_glass);
  color = vec4(texture(frame, 0.5 + 0.5 * on_glass).rgb * mask * line * falloff * inside, 1.0);
}
