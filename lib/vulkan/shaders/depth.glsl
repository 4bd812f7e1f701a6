// Copies the scene's depth, or its first sample, to a float picture of the output's size.
#version 450

#ifdef MULTISAMPLED
layout(set = 2, binding = 0) uniform sampler2DMS depth;
#define DEPTH_SIZE textureSize(depth)
#else
layout(set = 2, binding = 0) uniform sampler2D depth;
#define DEPTH_SIZE textureSize(depth, 0)
#endif

layout(location = 0) in vec2 uv;
layout(location = 0) out float result;

void main() { result = texelFetch(depth, ivec2(uv * vec2(DEPTH_SIZE)), 0).r; }
