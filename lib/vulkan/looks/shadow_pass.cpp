#include "vulkan/looks/shadow_pass.hpp"

#include <array>
#include <map>
#include <utility>

#include "vulkan/frame_check.hpp"
#include "vulkan/looks/shadow_boxes.hpp"

namespace touchstone::vulkan {
namespace {

// Instances of a mesh, and the maps that it reaches, share one copy of it.
class CasterRecorder {
 public:
  CasterRecorder(Recorder& recorder, const Program& program)
      : recorder_(recorder), program_(program) {}

  void draw(const Attachments& target, const ShadowBox& box) {
    recorder_.begin_pass(target, InitialContents::cleared, {.depth = 1, .rect = box.texels});
    for (const ShadowCaster* caster : box.casters) {
      recorder_.bind_pipeline({.program = &program_,
                               .features = caster->strength < 1 ? feature::dither : 0,
                               .depth_test = VK_COMPARE_OP_LESS,
                               .depth_write = true});
      const CasterBlock block{box.from(caster->to_camera), caster->strength};
      recorder_.bind_blocks(block_set, std::array{recorder_.stage_block(block)});
      recorder_.bind_vertices(0, staged(std::as_bytes(caster->positions.span())));
      recorder_.bind_indices(staged(std::as_bytes(caster->indices.span())));
      recorder_.draw_indexed(0, caster->indices.size());
    }
    recorder_.end_pass();
  }

 private:
  VkDescriptorBufferInfo staged(std::span<const std::byte> bytes) {
    VkDescriptorBufferInfo& place = staged_[{bytes.data(), bytes.size()}];
    if (place.buffer == nullptr) place = recorder_.stage_array(bytes);
    return place;
  }

  Recorder& recorder_;
  const Program& program_;
  std::map<std::pair<const std::byte*, std::size_t>, VkDescriptorBufferInfo> staged_;
};

}  // namespace

VkFormat shadow_format(const Gpu& gpu) {
  return gpu.first_supported({VK_FORMAT_D32_SFLOAT, VK_FORMAT_D16_UNORM},
                             VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT);
}

std::optional<ShadowMaps> record_shadow_maps(Recorder& recorder, const Program& program,
                                             const Frame& frame, const LookSettings& settings) {
  const ShadowBoxes boxes = fit_shadow_boxes(frame, settings);
  const ShadowDetail detail = shadow_detail(settings.shadows);
  ShadowMaps maps{
      .block = {.taps = detail.taps, .spacing = static_cast<float>(detail.spacing / detail.side)}};
  CasterRecorder record(recorder, program);
  for (std::size_t map = 0; map < boxes.size(); ++map) {
    ShadowBlock::Map& out = maps.block.maps.at(map);
    if (map < cascade_count) {
      out.end = static_cast<float>(cascade_end(detail, enhancements_of(frame).view, map));
    }
    const std::optional<ShadowBox>& box = boxes.at(map);
    if (!box) continue;
    if (maps.image == nullptr) {
      maps.image = &recorder.take_image({.format = shadow_format(recorder.gpu()),
                                         .size = {detail.side, detail.side},
                                         .layers = shadow_map_count});
    }
    record.draw({.depth = maps.image, .layer = static_cast<int>(map)}, *box);
    out.drawn = box->lookups;
    out.from_camera = box->from(ShadowCaster{}.to_camera);
    out.texel = static_cast<float>(2 * box->radius / detail.side);
  }
  if (maps.image == nullptr) return std::nullopt;
  return maps;
}

}  // namespace touchstone::vulkan
