// Multisampled images for the shaders that cannot read one: see SamplerKind::has_sample_layers.
#pragma once

#include <vector>

#include "gl/pixels/layer.hpp"

namespace touchstone::gl {

/// Copies each sample of `image` to a layer of its own, by adding draws to the stream.
std::vector<Layer> sample_layers(Layer& image);

}  // namespace touchstone::gl
