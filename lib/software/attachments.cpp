#include "software/attachments.hpp"

#include "program/fixed_stages.hpp"

namespace touchstone::software {

Attachments::Attachments(const FramePass& pass, HeldTargets& targets)
    : shades_in_floats_(program::shades_in_floats(pass.pass)) {
  const RenderPass& named = pass.pass;
  for (std::size_t i = 0; i <= named.more_colors.size(); ++i) {
    const TextureRef& target = i == 0 ? named.color : named.more_colors[i - 1];
    if (!target) continue;
    colors_[i] = targets[target].get();
    planes_[i] = &colors_[i]->values;
  }
  HeldTarget& depth =
      named.depth ? *targets[named.depth]
                  : own_depth_.emplace(TexelFormat::depth32f, pass.size, named.color->samples());
  planes_[depth_attachment] = &depth.values;
  planes_[stencil_attachment] = &depth.stencil;
}

void Attachments::will_change(const Box& box) const {
  for (HeldTarget* color : colors_) {
    if (color != nullptr) color->changed = unite(color->changed, box);
  }
}

Paste Paste::of(HeldPlane& plane, std::size_t attachment) {
  Paste paste{plane.view(), attachment};
  // The view decides, since a thread that samples the plane may have written it out by now.
  if (paste.source.texels == nullptr) paste.fill = starting_texel(plane.layout.format);
  return paste;
}

}  // namespace touchstone::software
