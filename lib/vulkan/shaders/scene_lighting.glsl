// The part of scene.glsl that lights a pixel: materials, shadows and lights.

vec3 mapped_normal(vec3 n, vec3 position, vec2 uv) {
  vec2 xy = 2.0 * map_texel(normal_map, draw.map_layers.x).rg - 1.0;
  vec2 uv_x = dFdx(uv), uv_y = dFdy(uv);
  float det = uv_x.x * uv_y.y - uv_y.x * uv_x.y;
  vec3 along_u = (dFdx(position) * uv_y.y - dFdy(position) * uv_x.y) / det;
  vec3 along_v = (dFdy(position) * uv_x.x - dFdx(position) * uv_y.x) / det;
  vec3 t = unit(along_u - n * dot(n, along_u));
  vec3 b = unit(along_v - n * dot(n, along_v));
  if (abs(det) < 1e-12 || t == vec3(0.0) || b == vec3(0.0) || n == vec3(0.0)) return n;
  return unit(xy.x * t - xy.y * b + sqrt(max(1.0 - dot(xy, xy), 0.0)) * n);
}

// Toksvig's widening, by the mean length of the normals under the pixel.
float widened(float roughness, float mean_length) {
  float spread = 2.0 * (1.0 - mean_length) / max(mean_length, 1e-4);
  return sqrt(sqrt(min(square(square(max(roughness, 0.045))) + spread, 1.0)));
}

float facing(Surface s) { return max(dot(s.normal, s.toEye), 1e-4); }

// GGX, times the cosine and pi.
vec3 highlight(Surface s, vec3 f0, vec3 l) {
  float nl = max(dot(s.normal, l), 0.0), nv = facing(s);
  vec3 h = unit(l + s.toEye);
  float r4 = square(square(s.roughness)), k = square(s.roughness + 1.0) / 8.0;
  // 1 - (n.h)^2 would cancel at the peak of a sharp highlight; the cross product does not.
  vec3 off_peak = cross(s.normal, h);
  float spread = r4 / square(mix(r4, 1.0, saturated(dot(off_peak, off_peak))));
  float seen = nl / mix(nl, 1.0, k) * nv / mix(nv, 1.0, k);
  float grazing = 1.0 - saturated(dot(s.toEye, h));
  return spread * seen / (4.0 * nv) * mix(f0, vec3(1.0), grazing * square(square(grazing)));
}

// With Karis's fit to the mean of GGX over the sky.
vec3 reflection(Surface s, vec3 f0) {
  float r = s.roughness;
  float q = min(square(1.0 - r), exp2(-9.28 * facing(s))) * (1.0 - r) + 0.0425 - 0.0275 * r;
  vec3 share = f0 * (1.04 - 0.572 * r - 1.04 * q) + 1.04 * q + 0.022 * r - 0.04;
  vec3 direction = reflect(-s.toEye, s.normal) * vec3(1.0, -1.0, 1.0);
  return decoded(textureLod(reflection_cube, direction, 8.0 * r).rgb) * share;
}

// The share of key light that reaches a point.
float key_share(vec3 position, vec3 n) {
  int index = 0;
  for (int i = 0; i < 3; ++i) index += int(position.z > shadows.maps[i].end);
  if (draw.cockpit) index = COCKPIT_MAP;
  ShadowMap map = shadows.maps[index];
  vec3 in_map = vec4(position + 1.5 * map.texel * n, 1.0) * map.from_camera;
  if (map.texel == 0.0 || in_map != clamp(in_map, 0.0, 1.0)) return 1.0;

  float spacing = shadows.spacing * (draw.cockpit ? 3.0 : 1.0);
  float lit = 0.0;
  vec2 first = clamp(in_map.xy, map.drawn.xy, map.drawn.zw) - 0.5 * float(shadows.taps - 1) * spacing;
  // Two by two at a time, so that the reads overlap. A map has one level: no derivative matters.
  for (int y = 0; y < shadows.taps; y += 2) {
    for (int x = 0; x < shadows.taps; x += 2) {
      for (int i = 0; i < 4; ++i) {
        vec2 place = first + spacing * vec2(x + (i & 1), y + (i >> 1));
        lit += texture(shadow_maps, vec4(place, index, in_map.z));
      }
    }
  }
  lit /= float(shadows.taps * shadows.taps);
  if (draw.cockpit) return 0.3 + 0.7 * lit;
  return index < 3 ? lit : mix(lit, 1.0, smoothstep(0.8 * map.end, map.end, position.z));
}

// The cosine of a light's diffuse term, before any user's function.
float cosine_to(vec3 l, vec3 n, uint kind) {
  return kind == KEY && draw.soft_terminator ? (dot(n, l) + 0.25) / 1.25 : dot(n, l);
}

bool faces_a_key(vec3 n) {
  for (uint i = 0u; i < lights.keys_end; ++i) {
    if (lights.at[i].kind == KEY && cosine_to(lights.at[i].vector, n, KEY) > 0.0) return true;
  }
  return false;
}

void add_lights(Surface s, bool material, vec3 f0, float key, inout vec3 diffuse, inout vec3 gloss) {
  for (uint i = 0u; i < lights.count; ++i) {
    Light light = lights.at[i];
    if ((light.mask & draw.light_mask) != 0u) continue;
    vec3 l = light.vector;
    float strength = light.intensity;
    if (light.kind == KEY) {
      strength *= key;
    } else if (light.kind != FILL) {
      l -= s.position;
      if (dot(l, l) >= square(light.reach)) continue;
      strength *= square(1.0 - length(l) / light.reach);
      l /= max(length(l), 1e-30);
    }
    float cosine = cosine_to(l, s.normal, light.kind);
    if (cosine <= 0.0 || strength == 0.0) continue;
#ifdef USER_LIGHTING
    cosine = lighting(min(cosine, 1.0), functions.lighting_parameters);
#endif
    float amount = cosine * strength;
    if (light.kind == FILL && has(LINEAR_LIGHT)) amount = decoded(amount);
    diffuse += amount * light.color;
    if (!material) continue;
    if (light.kind == FILL) {
      gloss += light.color * f0 * amount * (has(REFLECTIONS) ? 1.0 - s.metallic : 1.0);
    } else {
      gloss += light.color * strength * highlight(s, f0, l);
    }
  }
}
