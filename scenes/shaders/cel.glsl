// A lighting function: light falls in as many flat bands as the first parameter says.
float lighting(float cosine, vec4 parameters) {
  float bands = max(parameters.x, 1.0);
  return ceil(cosine * bands) / bands;
}
