// Copies what Vulkan's own commands cannot: between counts of samples, or only a part of depth and
// stencil. It is compiled for each kind of value, from samples and from layers.
#version 450

#if defined(COPY_signed)
#define TYPE(name) i##name
#elif defined(COPY_unsigned) || defined(COPY_stencil)
#define TYPE(name) u##name
#else
#define TYPE(name) name
#endif

layout(push_constant) uniform CopyConstants {
  vec4 scissor;
  ivec2 offset;
  int first;  // The sample to read.
  int count;  // More than 1 for a mean.
  uint bit;   // Of the stencil, that this draw sets.
} copy;

#ifdef FROM_samples
layout(binding = 0) uniform TYPE(sampler2DMS) source;
#define READ(i) texelFetch(source, ivec2(gl_FragCoord.xy) + copy.offset, i)
#else
layout(binding = 0) uniform TYPE(sampler2DArray) source;
#define READ(i) texelFetch(source, ivec3(ivec2(gl_FragCoord.xy) + copy.offset, i), 0)
#endif

#if !defined(COPY_depth) && !defined(COPY_stencil)
layout(location = 0) out TYPE(vec4) result;
#endif

void main() {
  vec4 inside = vec4(gl_FragCoord.xy - copy.scissor.xy, copy.scissor.zw - gl_FragCoord.xy);
  if (any(lessThan(inside, vec4(0.0)))) discard;
#if defined(COPY_depth)
  gl_FragDepth = READ(copy.first).r;
#elif defined(COPY_stencil)
  if ((READ(copy.first).r & copy.bit) == 0u) discard;
#else
  result = READ(copy.first);
#ifdef COPY_real
  for (int i = 1; i < copy.count; ++i) result += READ(i);
  result /= float(copy.count);
#endif
#endif
}
