// A folder of model files for a test, and what was imported from them.
#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "core/files.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/model_file.hpp"

namespace touchstone {

class ModelFiles : public testing::Test {
 protected:
  std::filesystem::path write(const std::string& name, std::string_view contents) {
    write_file(folder_ / name, contents);
    return folder_ / name;
  }
  void write_picture(const std::string& name, Rgba8 color) {
    save_png(folder_ / name, Image({4, 4}, color));
  }

  TemporaryFolder folder_;
};

inline const Mesh& mesh_of(const ImportedModel& model, std::size_t part = 0) {
  return *model.data.parts.at(part).levels.at(0).mesh;
}

inline const Material& material_of(const ImportedModel& model, std::size_t group = 0) {
  return mesh_of(model).groups()[group].material;
}

inline Rgba8 first_texel(const TextureRef& texture) {
  return texture ? texture->levels().front().at(0, 0) : Rgba8{};
}

/// `text` with its first `from` replaced; throws if it has none.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace touchstone
