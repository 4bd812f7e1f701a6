// Glass that reflects and refracts its surroundings, by Schlick's rule.
#version 450

layout(binding = 1, std140) uniform Glass {
  vec3 eye;
  float clarity;
};
layout(binding = 2) uniform samplerCube surroundings;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 result;

void main() {
  vec3 n = normalize(normal), sight = normalize(position - eye);
  float grazing = 1.0 - abs(dot(n, sight));
  vec3 mirrored = texture(surroundings, reflect(sight, n)).rgb;
  vec3 through = texture(surroundings, refract(sight, n, 0.75)).rgb;
  result = vec4(clarity * mix(through, mirrored, 0.6 + 0.4 * grazing * grazing * grazing), 1.0);
}
