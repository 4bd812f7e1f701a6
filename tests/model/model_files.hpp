// A folder of model files for a test, and what was imported from them.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "core/files.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"
#include "touchstone/image_io.hpp"
#include "touchstone/input.hpp"
#include "touchstone/model_file.hpp"
#include "touchstone/software_device.hpp"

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

inline Image picture_of(const Input& input) { return render(*make_software_device(), input).image; }

/// The box around the pixels that are not wholly transparent.
inline Rect covered(const Image& image) {
  int left = image.width();
  int top = image.height();
  int right = 0;
  int bottom = 0;
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      if (image.at(x, y).a == 0) continue;
      left = std::min(left, x);
      top = std::min(top, y);
      right = std::max(right, x + 1);
      bottom = y + 1;
    }
  }
  return {left, top, right - left, bottom - top};
}

/// `text` with its first `from` replaced; throws if it has none.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace touchstone
