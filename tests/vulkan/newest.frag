// Compiled to SPIR-V 1.6 with debug information, where `discard` and the lists of variables differ.
#version 450
#extension GL_EXT_demote_to_helper_invocation : require

layout(push_constant) uniform Constants { int turns; };
layout(location = 0) in Inputs { vec4 color; } inputs;
layout(location = 0) out vec4 result;

void main() {
  if (gl_FragCoord.x < 1.0) discard;
  if (gl_FragCoord.y < 1.0) demote;
  for (int i = 0; i < turns; ++i) result += inputs.color;
}
