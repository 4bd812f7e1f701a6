#include "software/tile.hpp"

#include <algorithm>

namespace touchstone::software {

void Tile::arrange(const Attachments& pass) {
  samples = pass.samples();
  is_put_off = is_changed = {};
  depths = {};
  std::array<Plane*, attachment_count> own{&color};
  own[depth_attachment] = &depth;
  own[stencil_attachment] = &stencil;
  std::array<std::size_t, attachment_count + 1> starts{};  // In `others`.
  for (std::size_t i = 0; i < attachment_count; ++i) {
    const std::size_t count =
        pass[i] != nullptr ? texel_words(pass[i]->layout.format) * samples : 0;
    if (count > 1) own[i] = nullptr;
    starts[i + 1] = starts[i] + (own[i] == nullptr ? count : 0);
  }
  others.resize(std::max(others.size(), starts.back()));
  for (std::size_t i = 0; i < attachment_count; ++i) {
    attachments[i] = {};
    if (pass[i] == nullptr) continue;
    attachments[i] = {own[i] != nullptr ? own[i] : &others[starts[i]], pass[i]->layout.format};
  }
}

}  // namespace touchstone::software
