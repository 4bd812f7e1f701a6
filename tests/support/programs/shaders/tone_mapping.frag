// Brings a picture of floats to the screen: exposure, a vignette, a filmic curve and gamma.
#version 450

layout(binding = 1, std140) uniform Camera { float exposure; };
layout(binding = 2) uniform sampler2D picture;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
  vec3 light = texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb;
  light *= exposure * (1.0 - 0.8 * dot(uv - 0.5, uv - 0.5));
  vec3 film = light * (1.0 + light / 4.0) / (1.0 + light);
  result = vec4(pow(clamp(film, 0.0, 1.0), vec3(1.0 / 1.2)), 1.0);
}
