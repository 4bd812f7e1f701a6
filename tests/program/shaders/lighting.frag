// Blinn-Phong with four point lights and fog.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;
struct Light { vec3 position; float reach; vec3 color; };
layout(binding = 0) uniform Scene { vec3 eye; float shininess; vec4 fog; Light lights[4]; };
layout(binding = 1) uniform sampler2D albedo;

void main() {
  vec4 base = texture(albedo, uv);
  vec3 n = normalize(normal), to_eye = normalize(eye - position), sum = vec3(0);
  for (int i = 0; i < 4; ++i) {
    vec3 l = lights[i].position - position;
    float fade = clamp(1 - length(l) / lights[i].reach, 0, 1);
    l = normalize(l);
    float gleam = pow(max(dot(n, normalize(l + to_eye)), 0), shininess);
    sum += lights[i].color * fade * (base.rgb * max(dot(n, l), 0) + gleam);
  }
  color = vec4(mix(fog.rgb, sum, exp(-fog.a * distance(eye, position))), base.a);
}
