// A see-through surface function: a shell that glows at its rim, with ripples that run down it.
// Parameters: its color, and how many ripples.
void surface(inout Surface s, vec4 parameters, float time) {
  float rim = 1.0 - abs(dot(s.normal, s.toEye));
  float ripple = smoothstep(0.6, 1.0, sin(6.2832 * (parameters.w * s.uv.y - time)));
  s.color = vec3(0.0);
  s.glow = mix(parameters.rgb, vec3(1.0), rim * rim * rim);
  s.alpha = 0.12 + 0.8 * rim * rim + 0.25 * ripple;
}
