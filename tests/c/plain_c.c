/* A caller written in C, as the manual shows one. */
#include "touchstone/touchstone.h"

/* Adds a triangle of `color` to `builder`. */
TouchstoneStatus add_triangle_from_c(TouchstoneBuilder* builder, uint32_t color) {
  const TouchstoneVertex corners[] = {
      {0, 0, 0, 1, color, 0, 0, 0}, {5, 0, 0, 1, color, 0, 0, 0}, {5, 5, 0, 1, color, 0, 0, 0}};
  const TouchstoneDraw draw = {
      .struct_size = sizeof draw,
      .vertices = corners,
      .vertex_count = 3,
      .blend = &(TouchstoneBlend){TOUCHSTONE_FACTOR_ONE, TOUCHSTONE_FACTOR_ONE}};
  return touchstone_builder_draw(builder, &draw);
}
