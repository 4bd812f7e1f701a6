// Passes over a whole picture: bloom and the finish, mip levels, the gamma ramp and copies.
#pragma once

#include <span>

#include "vulkan/looks/frame_formats.hpp"
#include "vulkan/recording/recorder.hpp"

namespace touchstone::vulkan {

/// Runs `program` on every pixel of `target`, with `block` as its one uniform block.
void cover(Recorder& recorder, const Attachments& target, const Program& program,
           std::span<const VkDescriptorImageInfo> textures, const VkDescriptorBufferInfo& block,
           VkColorComponentFlags channels = all_channels);

/// Each result is an image of the frame, and may be the one given.
class ScreenPasses {
 public:
  ScreenPasses(Recorder& recorder, const Programs& programs)
      : recorder_(recorder), programs_(programs) {}

  /// Blooms, eases, dithers and enlarges the scene, as far as each is needed.
  GpuImage& finish(GpuImage& scene, const FrameFormats& formats, bool bloom);
  /// Always another image.
  GpuImage& copy(GpuImage& picture, VkFormat format);
  /// Fills level 0 of `to`, whatever its format and size.
  void convert(GpuImage& from, GpuImage& to);
  /// Draws all of `picture` over `box`, whatever the format and samples of `target`.
  void paste(GpuImage& picture, const Attachments& target, const Box& box);
  /// The same picture in output_format.
  GpuImage& as_output(GpuImage& picture);
  GpuImage& ramp(GpuImage& picture, float brightness);
  /// A picture of floats.
  GpuImage& copy_depth(GpuImage& depth, Size size);
  /// Fills every level of every layer from the one above.
  void make_mips(GpuImage& image);
  /// The same for one layer, by the pixel rules.
  void make_box_mips(GpuImage& image);

 private:
  GpuImage& blurred_highlights(GpuImage& scene, bool eases);
  void run(const Attachments& target, ScreenBlock block, VkImageView source,
           VkImageView blur = nullptr);

  Recorder& recorder_;
  const Programs& programs_;
};

}  // namespace touchstone::vulkan
