// An ordinary tool, on SDL and Dear ImGui with their stock backends: it mixes three moving waves.
// usage: mixer [--light]
#include <SDL.h>
#include <SDL_opengl.h>
#include <backends/imgui_impl_opengl2.h>
#include <backends/imgui_impl_sdl.h>
#include <imgui.h>

#include <array>
#include <cmath>
#include <string_view>

namespace {

struct Mix {
  std::array<float, 3> levels{0.6F, 0.3F, 0.15F};
  std::array<float, 4> color{1, 0.6F, 0.2F, 1};
  bool moves = true;
};

void show(Mix& mix) {
  ImGui::SetNextWindowPos({16, 16}, ImGuiCond_Once);
  ImGui::SetNextWindowSize({448, 238}, ImGuiCond_Once);
  ImGui::Begin("Mixer");
  const float time = mix.moves ? static_cast<float>(ImGui::GetTime()) : 0;
  std::array<float, 200> wave{};
  for (std::size_t i = 0; i < wave.size(); ++i) {
    float phase = static_cast<float>(i) / 12 + 4 * time;
    for (const float level : mix.levels) {
      wave.at(i) += level * std::sin(phase);
      phase *= 3;
    }
  }
  ImGui::PushStyleColor(ImGuiCol_PlotLines,
                        {mix.color[0], mix.color[1], mix.color[2], mix.color[3]});
  ImGui::PlotLines("Sum", wave.data(), wave.size(), 0, nullptr, -1, 1, {0, 100});
  ImGui::PopStyleColor();
  ImGui::SliderFloat3("Levels", mix.levels.data(), 0, 1);
  ImGui::ColorEdit4("Color", mix.color.data());
  ImGui::Checkbox("Moves", &mix.moves);
  ImGui::Text("%.3f seconds", ImGui::GetTime());
  ImGui::End();
}

bool take_events() {
  bool goes_on = true;
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    ImGui_ImplSDL2_ProcessEvent(&event);
    goes_on &= event.type != SDL_QUIT;
  }
  return goes_on;
}

}  // namespace

int main(int argc, char** argv) {
  SDL_Init(SDL_INIT_VIDEO);
  SDL_Window* window = SDL_CreateWindow("Mixer", 0, 0, 480, 270, SDL_WINDOW_OPENGL);
  SDL_GLContext context = window != nullptr ? SDL_GL_CreateContext(window) : nullptr;
  if (context == nullptr) {
    SDL_Log("%s", SDL_GetError());
    return 1;
  }
  ImGui::CreateContext();
  ImGui::GetIO().IniFilename = nullptr;
  if (argc > 1 && std::string_view(argv[1]) == "--light") ImGui::StyleColorsLight();
  ImGui_ImplSDL2_InitForOpenGL(window, context);
  ImGui_ImplOpenGL2_Init();
  for (Mix mix; take_events(); SDL_GL_SwapWindow(window)) {
    ImGui_ImplOpenGL2_NewFrame();
    ImGui_ImplSDL2_NewFrame();
    ImGui::NewFrame();
    show(mix);
    ImGui::Render();
    glClearColor(0.2F, 0.3F, 0.4F, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    ImGui_ImplOpenGL2_RenderDrawData(ImGui::GetDrawData());
  }
  SDL_Quit();
}
