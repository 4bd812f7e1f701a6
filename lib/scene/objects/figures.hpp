// Line objects and balls, which go through the mesh pipeline as one group each.
#pragma once

#include <optional>

#include "scene/meshes/mesh_pipeline.hpp"

namespace touchstone::pipeline {

std::optional<DrawBatch> figure_batch(const LineObject& lines, const Stage& stage,
                                      MeshPipeline& pipeline, Arena& arena);
std::optional<DrawBatch> figure_batch(const Ball& ball, const Stage& stage, MeshPipeline& pipeline,
                                      Arena& arena);

}  // namespace touchstone::pipeline
