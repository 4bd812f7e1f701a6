/* A C program written for version 1.0, which draws a pixel with today's library. */
#include <stdio.h>

#include "touchstone_1_0.h"

int main(void) {
  const uint32_t orange = 0xFFFF8000;
  const TouchstoneClear clear = {.struct_size = sizeof clear, .color = &orange};
  uint8_t pixel[4] = {0};
  const TouchstonePixels target = {
      .struct_size = sizeof target, .data = pixel, .data_size = 4, .width = 1, .height = 1};
  TouchstoneBuilder* builder = NULL;
  TouchstoneFrame* frame = NULL;
  TouchstoneDevice* device = NULL;
  if (touchstone_builder_create(1, 1, &builder) || touchstone_builder_clear(builder, &clear) ||
      touchstone_builder_finish(builder, &frame) || touchstone_device_create(NULL, &device) ||
      touchstone_render(device, frame, &target, NULL)) {
    puts(touchstone_message());
    return 1;
  }
  return pixel[0] == 255 && pixel[1] == 128 && pixel[2] == 0 ? 0 : 1;
}
