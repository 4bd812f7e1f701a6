#version 450
// A rippled ball under three lamps, for a picture of 256x256.
layout(location = 0) out vec4 result;

void main() {
  vec2 place = gl_FragCoord.xy / 110.0 - 1.16;
  float height = sqrt(max(1.0 - dot(place, place), 0.0));
  vec3 normal = normalize(vec3(place + 0.05 * sin(20.0 * place.yx), height));
  vec3 light = vec3(0.05);
  for (int i = 0; i < 3; ++i) {
    vec3 to_lamp = normalize(vec3(2.0 * float(i - 1), -1.5, 2.5) - vec3(place, height));
    float gloss = pow(max(reflect(-to_lamp, normal).z, 0.001), 30.0);
    light += mix(vec3(0.5, 0.2, 0.1), vec3(0.1, 0.3, 0.5), float(i) / 2.0) *
             (max(dot(normal, to_lamp), 0.0) + gloss);
  }
  result = vec4(pow(light * smoothstep(0.0, 0.2, height) + 0.02, vec3(1.0 / 2.2)), 1.0);
}
