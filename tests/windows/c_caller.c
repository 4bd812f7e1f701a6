/* A C program on the DLL. usage: c_caller SOURCE-FOLDER */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>
#include <xmmintrin.h>

#include "touchstone/touchstone.h"

/* A Cyrillic letter and a Chinese one, which no one code page but UTF-8 holds. */
#define NAME "\xD0\x96\xF0\xA0\xAE\xB7"
#define WIDE_NAME L"\x0416\xD842\xDFB7"

#define CHECK(condition) check(condition, #condition)

static void check(int holds, const char* condition) {
  if (holds) return;
  fprintf(stderr, "failed: %s\n%s\n", condition, touchstone_message());
  exit(1);
}

/* Draws a scene, checks it against its golden, and leaves it under a name outside ASCII. */
static void draw(TouchstoneDevice* device, const char* source, const char* name) {
  char path[1024];
  TouchstoneFrame* frame = NULL;
  TouchstoneTexture* texture = NULL;
  TouchstonePixels pixels = {.struct_size = sizeof pixels};
  snprintf(path, sizeof path, "%s/scenes/%s.scene.json", source, name);
  CHECK(touchstone_frame_load(path, 0, 0, &frame) == TOUCHSTONE_OK);
  CHECK(touchstone_frame_size(frame, &pixels.width, &pixels.height) == TOUCHSTONE_OK);
  pixels.data_size = (size_t)4 * pixels.width * pixels.height;
  pixels.data = malloc(pixels.data_size);
  CHECK(touchstone_render(device, frame, &pixels, NULL) == TOUCHSTONE_OK);
  snprintf(path, sizeof path, "%s/golden", source);
  CHECK(touchstone_check_golden(&pixels, name, path, NAME) == TOUCHSTONE_OK);

  CHECK(touchstone_save_png(&pixels, NAME "/" NAME ".png") == TOUCHSTONE_OK);
  CHECK(touchstone_texture_load(NAME "/" NAME ".png", 0, &texture) == TOUCHSTONE_OK);
  CHECK(DeleteFileW(WIDE_NAME L"\\" WIDE_NAME L".png"));
  free(pixels.data);
}

/* Each thread has a message of its own, which ends with it. */
static DWORD WINAPI fail_once(void* unused) {
  TouchstoneFrame* frame = unused;
  CHECK(touchstone_frame_load(NAME ".frame.json", 0, 0, &frame) == TOUCHSTONE_BAD_INPUT);
  CHECK(strstr(touchstone_message(), NAME ".frame.json: cannot open") != NULL);
  return 0;
}

int main(int count, char** words) {
  const unsigned odd_floats = _MM_MASK_MASK | _MM_ROUND_UP | _MM_FLUSH_ZERO_ON;
  const TouchstoneDeviceOptions options = {.struct_size = sizeof options, .threads = 3};
  TouchstoneDevice* device = NULL;
  CHECK(count == 2);
  /* With no cache, the DLL must load the compiler's module. */
  CHECK(SetEnvironmentVariableW(L"LOCALAPPDATA", L""));
  CHECK(touchstone_device_create(&options, &device) == TOUCHSTONE_OK);

  _mm_setcsr(odd_floats);
  draw(device, words[1], "models/gltf");
  draw(device, words[1], "shaders/cel");
  CHECK(_mm_getcsr() == odd_floats);

  for (int i = 0; i < 50; ++i) {
    HANDLE thread = CreateThread(NULL, 0, fail_once, NULL, 0, NULL);
    CHECK(WaitForSingleObject(thread, INFINITE) == WAIT_OBJECT_0 && CloseHandle(thread));
  }
  CHECK(strcmp(touchstone_message(), "") == 0);
  return 0; /* The device's threads are still there. */
}
