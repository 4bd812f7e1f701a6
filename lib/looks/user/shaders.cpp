#include "touchstone/shaders.hpp"

#include <utility>

#include "core/files.hpp"
#include "touchstone/enhancements.hpp"

namespace touchstone {

ShaderSource load_shader(const std::filesystem::path& file) {
  return {file.string(),
          std::string(as_text(read_file(file, {max_shader_bytes, "max_shader_bytes"}).span()))};
}

const UserShaders* shaders_of(const Frame& frame) {
  return frame.enhancements() ? frame.enhancements()->shaders.get() : nullptr;
}

Frame with_shaders(const Frame& frame, std::optional<UserShaders> shaders) {
  FrameEnhancements enhancements =
      frame.enhancements() ? *frame.enhancements() : FrameEnhancements();
  enhancements.shaders = shaders ? std::make_shared<UserShaders>(*std::move(shaders)) : nullptr;
  return with_enhancements(frame, std::move(enhancements));
}

}  // namespace touchstone
