/* Rectangles, lines, a streamed texture and a target, through SDL_Renderer. */
#include <SDL.h>

int main(void) {
  SDL_Init(SDL_INIT_VIDEO);
  SDL_SetHint(SDL_HINT_RENDER_DRIVER, "opengl");
  SDL_SetHint(SDL_HINT_RENDER_SCALE_QUALITY, "linear");
  SDL_Renderer* renderer = SDL_CreateRenderer(SDL_CreateWindow("SDL", 0, 0, 800, 600, 0), -1, 0);
  const Uint32 format = SDL_PIXELFORMAT_ARGB8888;
  SDL_Texture* tile = SDL_CreateTexture(renderer, format, SDL_TEXTUREACCESS_STREAMING, 64, 64);
  SDL_Texture* layer = SDL_CreateTexture(renderer, format, SDL_TEXTUREACCESS_TARGET, 400, 300);
  SDL_SetTextureBlendMode(tile, SDL_BLENDMODE_BLEND);
  for (int frame = 0; !SDL_QuitRequested(); ++frame) {
    static Uint32 texels[64 * 64];
    for (Uint32 i = 0; i < 64 * 64; ++i) texels[i] = 0xC0000000 | (i + frame) % 64 << 18 | i / 16;
    SDL_UpdateTexture(tile, NULL, texels, 64 * 4);
    SDL_SetRenderTarget(renderer, layer);
    SDL_SetRenderDrawColor(renderer, 20, 60, 40, 255);
    SDL_RenderClear(renderer);
    for (int i = 0; i < 200; ++i) {
      const SDL_Rect place = {i * 37 % 370, i * 53 % 270, 32, 32};
      SDL_RenderCopyEx(renderer, tile, NULL, &place, i * 7 + frame, NULL, SDL_FLIP_NONE);
    }
    SDL_SetRenderTarget(renderer, NULL);
    SDL_RenderCopy(renderer, layer, NULL, NULL);
    SDL_SetRenderDrawColor(renderer, 255, 240, 200, 255);
    for (int i = 0; i < 20; ++i) {
      const SDL_Rect bar = {20 + i * 38, 590 - (i * 17 + frame) % 90, 30, 100};
      SDL_RenderFillRect(renderer, &bar);
      SDL_RenderDrawLine(renderer, 400, 20, bar.x + 15, bar.y);
    }
    SDL_RenderPresent(renderer);
  }
  return 0;
}
