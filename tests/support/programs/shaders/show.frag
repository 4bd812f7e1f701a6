// Shows a target of any format that is not an integer's. Alpha darkens it a little.
#version 450

layout(binding = 2) uniform sampler2D picture;

layout(location = 0) out vec4 result;

void main() {
  vec4 texel = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
  result = vec4(texel.rgb * (0.75 + 0.25 * texel.a), 1.0);
}
