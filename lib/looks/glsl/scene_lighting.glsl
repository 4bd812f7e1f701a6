// The part of scene.glsl that lights a pixel: materials, shadows and lights.

// `upright` becomes the cosine between the result and `n`, unless the map is left out.
vec3 mapped_normal(vec3 n, vec3 position, vec2 uv, inout float upright) {
  vec2 xy = 2.0 * filtered(normal_map, uv, has(ANISOTROPIC_NORMALS)).rg - 1.0;
  vec2 uv_x = dFdxFine(uv), uv_y = dFdyFine(uv);
  vec3 position_x = dFdxFine(position), position_y = dFdyFine(position);
  float det = uv_x.x * uv_y.y - uv_y.x * uv_x.y;
  vec3 along_u = position_x * uv_y.y - position_y * uv_x.y;
  vec3 along_v = position_y * uv_x.x - position_x * uv_y.x;
  vec3 t = along_u - n * dot(n, along_u), b = along_v - n * dot(n, along_v);
  if (abs(det) < 1e-12 || !has_direction(t) || !has_direction(b) || !has_direction(n)) return n;
  vec2 lean = det < 0.0 ? -xy : xy;
  float z = sqrt(max(1.0 - dot(xy, xy), 0.0));
  vec3 mapped = lean.x * unit(t) - lean.y * unit(b) + z * n;
  upright = z * inversesqrt(max(dot(mapped, mapped), 1e-36));
  return unit(mapped);
}

// Toksvig's widening, by the mean length of the normals under the pixel.
float widened(float roughness, float mean_length) {
  float spread = max(2.0 / max(mean_length, 1e-4) - 2.0, 0.0);
  return sqrt(sqrt(min(square(square(max(roughness, 0.045))) + spread, 1.0)));
}

float facing(Surface s) { return max(dot(s.normal, s.toEye), 1e-4); }

// GGX, times the cosine and pi.
vec3 highlight(Surface s, vec3 f0, vec3 l) {
  float nl = max(dot(s.normal, l), 0.0);
  vec3 h = unit(l + s.toEye);
  float r4 = square(square(s.roughness)), k = square(s.roughness + 1.0) / 8.0;
  // 1 - (n.h)^2 would cancel at the peak of a sharp highlight; the cross product does not.
  vec3 off_peak = cross(s.normal, h);
  float spread = r4 / square(mix(r4, 1.0, saturated(dot(off_peak, off_peak))));
  float seen = nl / (mix(nl, 1.0, k) * mix(facing(s), 1.0, k));
  float grazing = 1.0 - saturated(dot(s.toEye, h));
  return 0.25 * spread * seen * mix(f0, vec3(1.0), grazing * square(square(grazing)));
}

// With Karis's fit to the mean of GGX over the sky.
vec3 reflection(Surface s, vec3 f0) {
  float r = s.roughness;
  float q = min(square(1.0 - r), exp2(-9.28 * facing(s))) * (1.0 - r) + 0.0425 - 0.0275 * r;
  vec3 share = f0 * (1.04 - 0.572 * r - 1.04 * q) + (1.04 * q + 0.022 * r - 0.04);
  vec3 direction = reflect(-s.toEye, s.normal) * vec3(1.0, -1.0, 1.0);
  return decoded(textureLod(reflection_cube, direction, 8.0 * r).rgb) * share;
}

// The share of key light that reaches a point.
float key_share(vec3 position, vec3 n) {
  int index = draw.first_map;
  if (has(SEVERAL_CASCADES)) {
    index = 0;
    for (int i = 0; i < 3; ++i) index += int(position.z > shadows.maps[i].end);
  }
  ShadowMap map = shadows.maps[index];
  if (has(SEVERAL_CASCADES) && map.texel == 0.0) return 1.0;
  vec3 in_map = vec4(position + 1.5 * map.texel * n, 1.0) * map.from_camera;
  vec2 center = clamp(in_map.xy, map.drawn.xy, map.drawn.zw);
  vec2 spacing = shadows.spacing * (draw.cockpit ? 3.0 : 1.0);
  float lit = 0.0;
  for (int y = 0; y < shadow_taps; ++y) {
    for (int x = 0; x < shadow_taps; ++x) {
      vec2 place = center + spacing * (vec2(x, y) - 0.5 * float(shadow_taps - 1));
      lit += textureLod(shadow_atlas, vec3(place, max(in_map.z, 0.0)), 0.0);
    }
  }
  lit /= float(shadow_taps * shadow_taps);
  if (draw.cockpit) return 0.3 + 0.7 * lit;
  float last = shadows.maps[3].end;
  return mix(lit, 1.0, smoothstep(0.8 * last, last, position.z));
}

// The cosine of a key's diffuse term, before any user's function.
float key_cosine(vec3 l, vec3 n) {
  return draw.soft_terminator ? 0.8 * dot(n, l) + 0.2 : dot(n, l);
}

bool faces_a_key(vec3 n) {
  bool faces = false;
  for (int i = 0; i < key_count; ++i) faces = faces || key_cosine(lights.at[i].vector, n) > 0.0;
  return faces;
}

float diffuse_term(float cosine) {
#ifdef USER_LIGHTING
  return cosine > 0.0 ? lighting(min(cosine, 1.0), functions.lighting_parameters) : 0.0;
#else
  return max(cosine, 0.0);
#endif
}

void add_lights(Surface s, bool material, vec3 f0, float key, inout vec3 diffuse, inout vec3 gloss) {
  for (int i = 0; i < key_count; ++i) {
    Light light = lights.at[i];
    vec3 color = light.color * light.intensity * key;
    float cosine = key_cosine(light.vector, s.normal);
    diffuse += color * diffuse_term(cosine);
    if (material && cosine > 0.0) gloss += color * highlight(s, f0, light.vector);
  }
  vec3 fills = vec3(0.0);
  for (int i = 0; i < fill_count; ++i) {
    Light light = lights.at[key_count + i];
    float amount = diffuse_term(dot(s.normal, light.vector)) * light.intensity;
    fills += light.color * (has(LINEAR_LIGHT) ? decoded(amount) : amount);
  }
  diffuse += fills;
  if (material) gloss += fills * f0 * (has(REFLECTIONS) ? 1.0 - s.metallic : 1.0);
  for (int i = 0; i < point_count; ++i) {
    Light light = lights.at[key_count + fill_count + i];
    vec3 l = light.vector - s.position;
    if (dot(l, l) < square(light.reach)) {
      vec3 color = light.color * light.intensity * square(1.0 - length(l) / light.reach);
      diffuse += color * diffuse_term(dot(s.normal, unit(l)));
      if (material) gloss += color * highlight(s, f0, unit(l));
    }
  }
}
