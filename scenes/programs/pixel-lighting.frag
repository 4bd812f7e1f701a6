#version 450
// A point light, worked out for each pixel. Its highlight falls between the vertices.
layout(location = 0) in vec3 eye_position;
layout(location = 1) in vec3 eye_normal;
layout(location = 0) out vec4 result;

layout(binding = 1) uniform Material {
  vec3 light_position;
  vec3 paint;
  float shininess;
};

void main() {
  vec3 normal = normalize(eye_normal);
  vec3 to_light = normalize(light_position - eye_position);
  vec3 halfway = normalize(to_light - normalize(eye_position));
  float diffuse = max(dot(normal, to_light), 0);
  float highlight = pow(max(dot(normal, halfway), 0.001), shininess);
  result = vec4(paint * (0.15 + diffuse) + 0.6 * highlight, 1);
}
