// Draws Dear ImGui's demo through its stock OpenGL backend, and dumps ImGui's draw lists beside the
// screenshot, for `touchstone verify`.
// usage: imgui_demo OUT.frame.json SHOT.png SCALE_PERCENT SCROLL_PIXELS
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <backends/imgui_impl_opengl3.h>
#include <imgui.h>

#include <array>
#include <bit>
#include <cstring>
#include <iostream>
#include <span>
#include <string>
#include <touchstone/error.hpp>
#include <touchstone/frame_file.hpp>
#include <touchstone/image_io.hpp>
#include <vector>

namespace ts = touchstone;

namespace {

constexpr ts::Size display{1000, 700};  // In ImGui's units, which are pixels at 100%.
constexpr ts::Rgba8 background{51, 102, 153, 255};

void open_first_gpu(ts::Size size) {
  const auto list =
      reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
  EGLDeviceEXT device = nullptr;
  EGLint found = 0;
  if (list != nullptr) list(1, &device, &found);
  EGLDisplay gpu = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
  const std::array wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                          EGL_OPENGL_BIT,   EGL_ALPHA_SIZE,  8,
                          EGL_NONE};
  EGLConfig config = nullptr;
  if (eglInitialize(gpu, nullptr, nullptr) == EGL_FALSE ||
      eglChooseConfig(gpu, wanted.data(), &config, 1, &found) == EGL_FALSE || found == 0) {
    throw ts::Error("expected a headless OpenGL driver, found none");
  }
  const std::array sides{EGL_WIDTH, size.width, EGL_HEIGHT, size.height, EGL_NONE};
  EGLSurface surface = eglCreatePbufferSurface(gpu, config, sides.data());
  eglBindAPI(EGL_OPENGL_API);
  eglMakeCurrent(gpu, surface, surface, eglCreateContext(gpu, config, nullptr, nullptr));
  std::cout << glGetString(GL_RENDERER) << ", OpenGL " << glGetString(GL_VERSION) << '\n';
}

void lay_out(float scroll) {
  ImGui::ShowDemoWindow();
  ImGui::Begin("Dear ImGui Demo");
  ImGui::SetWindowPos({10, 10});
  ImGui::SetWindowSize({560, 680});
  ImGui::SetScrollY(scroll);
  for (const char* section : {"Widgets", "Basic", "Images", "Plotting", "Color/Picker Widgets",
                              "Vertical Sliders", "Tables & Columns", "Borders, background"}) {
    ImGui::GetStateStorage()->SetBool(ImGui::GetID(section), true);
  }
  ImGui::End();
  ImGui::SetNextWindowPos({530, 45});
  ImGui::SetNextWindowSize({455, 620});
  ImGui::Begin("Style");
  std::array color{0.9F, 0.5F, 0.2F, 0.7F};
  ImGui::ColorPicker4("tint", color.data(), ImGuiColorEditFlags_PickerHueWheel);
  ImGui::ShowStyleEditor();
  ImGui::End();
}

ts::TextureRef font_texture() {
  unsigned char* texels = nullptr;
  ts::Size size;
  ImGui::GetIO().Fonts->GetTexDataAsRGBA32(&texels, &size.width, &size.height);
  ts::Image image(size);
  std::memcpy(image.pixels().data(), texels, image.pixels().size_bytes());
  return ts::Texture::create(std::move(image), ts::Mips::none);
}

// The backend rounds its scissor in OpenGL's rows, which run upward.
ts::Rect to_scissor(const ImVec4& clip, float scale, ts::Size size) {
  const auto height = static_cast<int>(clip.w * scale - clip.y * scale);
  const auto below = static_cast<int>(static_cast<float>(size.height) - clip.w * scale);
  return {static_cast<int>(clip.x * scale), size.height - below - height,
          static_cast<int>(clip.z * scale - clip.x * scale), height};
}

ts::Frame dump(const ImDrawData& data, ts::Size size) {
  const float scale = data.FramebufferScale.x;
  ts::State state{.texture = font_texture(),
                  .blend = ts::blend::alpha,
                  .blend_alpha = ts::blend::premultiplied,
                  .color_mask = {.a = true}};
  ts::FrameBuilder frame(size);
  frame.clear({.color = background});
  for (const ImDrawList* list : std::span(data.CmdLists, data.CmdListsCount)) {
    std::vector<ts::Vertex> converted;
    for (const ImDrawVert& vertex : list->VtxBuffer) {
      // ImGui's pixel centers lie at halves, and its colors are the bytes R, G, B, A.
      converted.push_back({.x = vertex.pos.x * scale - 0.5F,
                           .y = vertex.pos.y * scale - 0.5F,
                           .color = ts::to_argb(std::bit_cast<ts::Rgba8>(vertex.col)),
                           .u = vertex.uv.x,
                           .v = vertex.uv.y});
    }
    const ts::Buffer<ts::Vertex> vertices(std::move(converted));
    for (const ImDrawCmd& command : list->CmdBuffer) {
      std::vector<std::uint32_t> indices;
      for (const ImDrawIdx index :
           std::span(list->IdxBuffer.Data + command.IdxOffset, command.ElemCount)) {
        indices.push_back(index + command.VtxOffset);
      }
      state.scissor = to_scissor(command.ClipRect, scale, size);
      frame.draw({.name = list->_OwnerName,
                  .state = state,
                  .vertices = vertices,
                  .indices = std::move(indices)});
    }
  }
  return frame.finish();
}

ts::Image screenshot(ts::Size size) {
  ts::Image shot(size);
  for (int y = 0; y < size.height; ++y) {
    glReadPixels(0, size.height - 1 - y, size.width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                 shot.row(y).data());
  }
  return shot;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) {
    throw ts::Error("usage: imgui_demo OUT.frame.json SHOT.png SCALE_PERCENT SCROLL_PIXELS");
  }
  const int percent = std::stoi(argv[3]);
  const ts::Size size{display.width * percent / 100, display.height * percent / 100};
  open_first_gpu(size);
  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {display.width, display.height};
  io.DisplayFramebufferScale.x = io.DisplayFramebufferScale.y = static_cast<float>(percent) / 100;
  if (!ImGui_ImplOpenGL3_Init()) throw ts::Error("ImGui's OpenGL backend did not start");
  // The layout takes a few frames to settle.
  for (int i = 0; i < 5; ++i) {
    ImGui_ImplOpenGL3_NewFrame();
    ImGui::NewFrame();
    lay_out(std::stof(argv[4]));
    ImGui::Render();
  }
  glClearColor(background.r / 255.0F, background.g / 255.0F, background.b / 255.0F, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());

  ts::save_frame(dump(*ImGui::GetDrawData(), size), argv[1]);
  ts::save_png(argv[2], screenshot(size));
  ImGui_ImplOpenGL3_Shutdown();
  ImGui::DestroyContext();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
