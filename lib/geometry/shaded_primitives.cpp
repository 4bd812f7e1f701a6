#include "geometry/shaded_primitives.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/primitives.hpp"
#include "geometry/command_checks.hpp"
#include "geometry/program_checks.hpp"
#include "geometry/vertex_errors.hpp"
#include "geometry/vertex_inputs.hpp"
#include "geometry/vertex_outputs.hpp"
#include "program/evaluator.hpp"
#include "program/textures/texture_sampler.hpp"
#include "touchstone/names.hpp"

namespace touchstone::geometry {
namespace {

using program::block_lanes;
using program::BuiltIn;
using program::Word;

// A program that runs exactly and, if that is wanted, on ranges too.
class Runner {
 public:
  Runner(const BoundProgram& bound, bool with_ranges)
      : values_(*bound.program(), bound.uniforms().span()), sampler_(bound, nullptr) {
    exact.start(values_);
    if (with_ranges) ranges.emplace().start(draw_ranges_.emplace(bound, Profile()));
  }

  // `fill` and `keep` get each block's first lane and its size.
  template <typename Fill, typename Keep>
  void run(std::size_t count, const Fill& fill, const Keep& keep) {
    for (std::size_t first = 0; first < count; first += block_lanes) {
      const std::size_t size = std::min(block_lanes, count - first);
      fill(first, size);
      exact.run(size, sampler_);
      if (ranges) ranges->run(size);
      keep(size);
    }
  }

  // Each input and output has that many: ours, and then the least and the most.
  [[nodiscard]] std::size_t forms() const { return ranges ? 3 : 1; }
  [[nodiscard]] std::span<Word> input(std::size_t form, std::size_t index) {
    if (form == 0) return exact.input(index);
    return form == 1 ? ranges->input(index).low : ranges->input(index).high;
  }
  [[nodiscard]] std::span<const Word> output(std::size_t form, std::size_t index) const {
    if (form == 0) return exact.output(index);
    return form == 1 ? ranges->output(index).low : ranges->output(index).high;
  }

  program::Evaluator exact;
  std::optional<intervals::RangeEvaluator> ranges;

 private:
  program::DrawValues values_;
  program::TextureSampler sampler_;
  std::optional<intervals::DrawRanges> draw_ranges_;
};

// The places in a strip or fan of a triangle's corners, with its provoking vertex where a list has
// it.
std::array<std::size_t, 3> listed_corners(Primitive primitive, std::size_t i, Shading shading) {
  const bool is_last = shading == Shading::flat_last;
  if (primitive == Primitive::fan) {
    return is_last ? std::array<std::size_t, 3>{0, i + 1, i + 2}
                   : std::array<std::size_t, 3>{i + 1, i + 2, 0};
  }
  if (i % 2 == 0) return {i, i + 1, i + 2};
  return is_last ? std::array{i + 1, i, i + 2} : std::array{i, i + 2, i + 1};
}

std::uint32_t corners_taken(const ProgramDraw& draw) {
  const std::uint32_t own = draw.primitive == Primitive::points  ? 1
                            : draw.primitive == Primitive::lines ? 2
                                                                 : 3;
  if (!draw.geometry) return own;
  const std::uint32_t taken = draw.geometry.program()->interface.geometry.corners_taken;
  const bool has_adjacency = draw.primitive == list_of(own) && own > 1 && taken == 2 * own;
  if (taken != own && !has_adjacency) {
    throw Error(
        fmt::format("{}: it takes {} vertices at a time, which the primitive `{}` does not give",
                    draw.geometry.program()->name, taken, name_of(draw.primitive)));
  }
  return taken;
}

ShadedPrimitives shade_vertices(const ProgramDraw& draw, bool with_ranges) {
  VertexInputs inputs(draw);
  ShadedPrimitives shaded{draw.vertex.program(), {}, inputs.count(), corners_taken(draw), {}};
  const std::size_t each = shaded.program->interface.outputs.size();
  Runner runner(draw.vertex, with_ranges);
  shaded.outputs.resize(each * runner.forms());
  runner.run(
      inputs.count(),
      [&](std::size_t first, std::size_t size) {
        inputs.fill(runner.exact, first, size);
        if (runner.ranges) fill_ranges(*runner.ranges, *shaded.program, inputs, size);
      },
      [&](std::size_t size) {
        for (std::size_t i = 0; i < shaded.outputs.size(); ++i) {
          const std::span<const Word> lanes = runner.output(i / each, i % each).first(size);
          shaded.outputs[i].insert(shaded.outputs[i].end(), lanes.begin(), lanes.end());
        }
      });

  const std::size_t given = corners_of(draw);
  const bool is_list = draw.primitive != Primitive::strip && draw.primitive != Primitive::fan;
  for (std::uint32_t instance = 0; instance < draw.instances; ++instance) {
    const auto add = [&](std::size_t place) {
      const std::size_t vertex =
          inputs.indices() ? (*inputs.indices())[place] - inputs.lowest_index() : place;
      shaded.indices.push_back(
          static_cast<std::uint32_t>(instance * inputs.per_instance() + vertex));
    };
    for (std::size_t place = 0; is_list && place < given - given % shaded.corners; ++place)
      add(place);
    for (std::size_t i = 0; !is_list && i + 2 < given; ++i) {
      for (const std::size_t place : listed_corners(draw.primitive, i, draw.state.shading))
        add(place);
    }
  }
  return shaded;
}

class GeometryStage {
 public:
  GeometryStage(const ProgramDraw& draw, std::uint64_t most_triangles, bool with_ranges)
      : draw_(draw),
        program_(*draw.geometry.program()),
        layout_(program_.interface.geometry),
        most_triangles_(most_triangles),
        runner_(draw.geometry, with_ranges),
        taken_(shade_vertices(draw, with_ranges)),
        given_{draw.geometry.program(),
               std::vector<std::vector<Word>>(layout_.outputs_each * runner_.forms()),
               0,
               layout_.corners_given,
               {}} {}

  ShadedPrimitives run() && {
    std::vector<Output> sources(program_.interface.inputs.size());
    for (std::size_t input = 0; input < sources.size(); ++input) {
      sources[input] = find_source(*taken_.program, program_, input);
    }
    const std::size_t each = taken_.outputs.size() / runner_.forms();
    runner_.run(
        taken_.indices.size() / taken_.corners,
        [&](std::size_t first, std::size_t size) {
          for (std::size_t i = 0; i < sources.size() * runner_.forms(); ++i) {
            const std::size_t form = i / sources.size();
            const std::size_t input = i % sources.size();
            const std::span<Word> lanes = runner_.input(form, input);
            if (lanes.empty()) continue;
            const Output& source = sources[input];
            fill(program_.interface.inputs[input],
                 source ? taken_.outputs[*source + form * each].data() : nullptr, first,
                 lanes.first(size));
          }
        },
        [&](std::size_t size) {
          keep(size);
          check_limit();
        });
    return std::move(given_);
  }

 private:
  void fill(const program::Port& port, const Word* source, std::size_t first,
            std::span<Word> lanes) const {
    const std::size_t per_instance = taken_.indices.size() / taken_.corners / draw_.instances;
    for (std::size_t i = 0; i < lanes.size(); ++i) {
      if (port.built_in == BuiltIn::primitive_index) {
        lanes[i] = static_cast<Word>((first + i) % per_instance);
      } else {
        const std::uint32_t vertex = taken_.indices[(first + i) * taken_.corners + port.vertex];
        lanes[i] = source != nullptr ? source[vertex] : 0;
      }
    }
  }

  void keep(std::size_t size) {
    const std::size_t each = layout_.outputs_each;
    std::array<Word, block_lanes> counts{};  // Of the vertices that each lane has emitted.
    std::ranges::transform(runner_.exact.output(program_.interface.outputs.size() - 1).first(size),
                           counts.begin(),
                           [&](Word count) { return std::min(count, layout_.most_vertices); });
    const std::size_t total = std::accumulate(counts.begin(), counts.end(), given_.vertex_count);
    std::vector<const Word*> vertices(std::ranges::max(counts));
    for (std::size_t i = 0; i < given_.outputs.size(); ++i) {
      for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
        vertices[vertex] = runner_.output(i / each, vertex * each + i % each).data();
      }
      given_.outputs[i].resize(total);
      Word* next = given_.outputs[i].data() + given_.vertex_count;
      for (std::size_t lane = 0; lane < size; ++lane) {
        for (const Word* lanes : std::span(vertices).first(counts[lane])) *next++ = lanes[lane];
      }
    }
    for (const Word count : std::span(counts).first(size)) add_strips(count);
  }

  // Of the next `count` vertices, which one primitive has emitted.
  void add_strips(std::size_t count) {
    const std::vector<Word>& starts_strip = given_.outputs[layout_.outputs_each - 1];
    std::size_t strip = given_.vertex_count;
    for (std::size_t i = 0; i < count; ++i) {
      if (starts_strip[given_.vertex_count] != 0) strip = given_.vertex_count;
      const std::size_t length = ++given_.vertex_count - strip;
      if (length >= given_.corners) add_primitive(strip, length - given_.corners);
    }
  }

  void add_primitive(std::size_t strip, std::size_t number) {
    std::array places{number, number + 1, number + 2};
    if (given_.corners == 3) places = listed_corners(Primitive::strip, number, draw_.state.shading);
    for (const std::size_t place : std::span(places).first(given_.corners)) {
      given_.indices.push_back(static_cast<std::uint32_t>(strip + place));
    }
  }

  void check_limit() const {
    if (given_.vertex_count / 3 <= std::min<std::uint64_t>(most_triangles_, 1 << 29)) return;
    throw Error(fmt::format("{}: what it emits passes the limit `triangles`", program_.name));
  }

  const ProgramDraw& draw_;
  const Program& program_;
  const program::GeometryLayout& layout_;
  std::uint64_t most_triangles_;
  Runner runner_;
  ShadedPrimitives taken_;
  ShadedPrimitives given_;
};

// Some primitives of a draw, as their vertices there and their corners among those.
struct Selection {
  std::vector<std::uint32_t> vertices;
  std::vector<std::uint32_t> indices;
};

ShadedPrimitives part_of(const ShadedPrimitives& all, Selection selection) {
  const std::size_t count = selection.vertices.size();
  ShadedPrimitives part{all.program, {}, count, all.corners, std::move(selection.indices)};
  for (const std::vector<Word>& output : all.outputs) {
    std::ranges::transform(selection.vertices, part.outputs.emplace_back(count).begin(),
                           [&](std::uint32_t vertex) { return output[vertex]; });
  }
  return part;
}

}  // namespace

ShadedPrimitives shade_primitives(const ProgramDraw& draw, std::uint64_t most_triangles,
                                  bool with_ranges) {
  check_geometry_programs(draw);
  if (!draw.geometry) return shade_vertices(draw, with_ranges);
  ShadedPrimitives all = GeometryStage(draw, most_triangles, with_ranges).run();
  if (!draw.layer) return all;
  auto kept = by_layer(all, draw.state.shading).extract(*draw.layer);
  return kept ? std::move(kept.mapped()) : part_of(all, {});
}

std::map<std::uint32_t, ShadedPrimitives> sorted_by(const ShadedPrimitives& all,
                                                    std::span<const std::uint32_t> keys) {
  std::map<std::uint32_t, Selection> selections;
  // The selection that each vertex was last added to, and its place there.
  std::vector<std::pair<const Selection*, std::uint32_t>> places(all.vertex_count);
  for (std::size_t first = 0; first < all.indices.size(); first += all.corners) {
    Selection& chosen = selections[keys[first / all.corners]];
    for (const std::uint32_t vertex : std::span(all.indices).subspan(first, all.corners)) {
      if (places[vertex].first != &chosen) {
        places[vertex] = {&chosen, static_cast<std::uint32_t>(chosen.vertices.size())};
        chosen.vertices.push_back(vertex);
      }
      chosen.indices.push_back(places[vertex].second);
    }
  }
  std::map<std::uint32_t, ShadedPrimitives> parts;
  for (auto& [key, selection] : selections) parts[key] = part_of(all, std::move(selection));
  return parts;
}

std::map<std::uint32_t, ShadedPrimitives> by_layer(const ShadedPrimitives& all, Shading shading) {
  const Output output = find_output(*all.program, BuiltIn::layer, 0, 0);
  const std::size_t provoking = shading == Shading::flat_last ? all.corners - 1 : 0;
  std::vector<std::uint32_t> layers(all.indices.size() / all.corners);
  for (std::size_t i = 0; output && i < layers.size(); ++i) {
    layers[i] = all.outputs[*output][all.indices[i * all.corners + provoking]];
  }
  return sorted_by(all, layers);
}

}  // namespace touchstone::geometry
