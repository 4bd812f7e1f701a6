// One directional light on a normal map.
layout(location = 0) in vec3 normal;
layout(location = 1) in vec4 tangent;
layout(location = 2) in vec2 uv;
layout(location = 0) out vec4 color;
layout(push_constant) uniform Sun { vec3 direction; vec3 halfway; vec3 ambient; };
layout(binding = 0) uniform sampler2D albedo;
layout(binding = 1) uniform sampler2D bumps;

void main() {
  mat3 frame = mat3(tangent.xyz, cross(normal, tangent.xyz) * tangent.w, normal);
  vec3 n = normalize(frame * (texture(bumps, uv).xyz * 2 - 1));
  vec4 base = texture(albedo, uv);
  vec3 lit = base.rgb * (ambient + max(dot(n, normalize(direction)), 0));
  color = vec4(lit + pow(max(dot(n, halfway), 0), 32), base.a);
}
