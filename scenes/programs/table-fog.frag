#version 450
// Direct3D's table fog: worked out for each pixel from its distance, not at the vertices.
layout(location = 0) in vec4 color;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 result;

layout(binding = 0) uniform sampler2D ground;
layout(binding = 1) uniform Fog {
  vec3 fog_color;
  float density;
};

void main() {
  float thickness = density / gl_FragCoord.w;
  vec3 surface = texture(ground, uv).rgb * color.rgb;
  result = vec4(mix(fog_color, surface, exp(-thickness * thickness)), 1);
}
