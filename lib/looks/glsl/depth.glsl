// Copies the scene's depth to a target of another size or format.
#version 450

layout(set = 2, binding = 0) uniform sampler2D depth;

layout(location = 0) in vec2 uv;

void main() { gl_FragDepth = texelFetch(depth, ivec2(uv * vec2(textureSize(depth, 0))), 0).r; }
