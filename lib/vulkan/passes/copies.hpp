// Records the moving of pixels from one image to another, outside any pass.
#pragma once

#include "core/commands.hpp"
#include "vulkan/recording/recorder.hpp"

namespace touchstone::vulkan {

/// Does what a Copy does, between images that stand for targets.
void copy_pixels(Recorder& recorder, GpuImage& from, GpuImage& to, const CopiedPixels& pixels,
                 PlaneSet planes);
/// The same from a picture's decoded texels: in a TextureStore they may be blocks, which a GPU
/// decodes in its own way.
void copy_pixels(Recorder& recorder, const Texture& from, GpuImage& to, const CopiedPixels& pixels,
                 PlaneSet planes);

/// These two set a part of a stack, and need a barrier before them.
void copy_part(const Gpu& gpu, VkCommandBuffer commands, const GpuImage& from, const GpuImage& to,
               const ImagePart& part);
void upload_part(Recorder& recorder, VkCommandBuffer commands, const Texture& from, const Box& box,
                 const GpuImage& to, const ImagePart& part);

/// A copy, for a `sampler2DMS`, of a target whose samples are layers. Throws Error if the GPU has
/// no image of that many.
GpuImage& layers_as_samples(Recorder& recorder, GpuImage& layers);
/// A copy of a texture of depths that has them as its red. Some GPUs filter only that.
GpuImage& depths_as_red(Recorder& recorder, const GpuImage& depths);

/// Makes the smaller levels of an RGBA8 image, with the pixel rules' own bytes.
void make_box_mips(Recorder& recorder, GpuImage& image);

}  // namespace touchstone::vulkan
