// Gives a random program one input of each kind.
#version 450

layout(location = 0) in vec4 corner;
layout(location = 1) in vec4 values;
layout(location = 0) out vec4 smooth_in;
layout(location = 1) noperspective out vec2 linear_in;
layout(location = 2) flat out ivec2 flat_in;
layout(location = 3) centroid out float centroid_in;

void main() {
  gl_Position = corner;
  smooth_in = values;
  linear_in = values.wx * values.yz;
  flat_in = ivec2(floor(4.0 * values.xy));
  centroid_in = values.z - values.y;
}
