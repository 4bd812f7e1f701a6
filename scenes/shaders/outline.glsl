// A surface function: inks what is seen nearly edge on. The first parameter is the line's width.
void surface(inout Surface s, vec4 parameters, float time) {
  s.color *= smoothstep(parameters.x - 0.05, parameters.x, dot(s.normal, s.toEye));
}
