#include "formats/gltf/gltf_clips.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <optional>
#include <utility>

namespace touchstone::gltf {
namespace {

// In the order of NodeProperty, as they stand under a node.
constexpr Names<5> property_paths{"translation", "rotation", "scale", "weights",
                                  "extensions/KHR_node_visibility/visible"};
constexpr std::array<int, 5> property_components{3, 4, 3, 1, 1};

// What a channel changes: the member `path` of a node, or else whatever `path` points to.
struct Target {
  std::optional<std::size_t> node{};
  std::string_view path{};
};

Target read_target(const Field& target, const Section& nodes) {
  const auto pointer = find_in(find_extension(target, "KHR_animation_pointer"), "pointer");
  if (!pointer) {
    const std::optional<Field> node = find_reference(target, "node");
    return {node ? std::optional(nodes.index_of(*node)) : std::nullopt, target["path"].text()};
  }
  constexpr std::string_view start = "/nodes/";
  const std::string_view text = pointer->text();
  if (!text.starts_with(start)) return {.path = text};
  const char* end = text.data() + text.size();
  std::size_t node = nodes.size();
  const char* rest = std::from_chars(text.data() + start.size(), end, node).ptr;
  if (node >= nodes.size() || rest == end) pointer->expected("a pointer into one of the nodes");
  return {node, {rest + 1, end}};
}

class ClipReader {
 public:
  ClipReader(File& file, Accessors& accessors, ModelBudget& budget)
      : file_(file), accessors_(accessors), budget_(budget) {}

  // Leaves the node for the caller to set.
  Channel read_channel(const Field& sampler, NodeProperty property) {
    Channel channel{.property = property, .times = numbers(sampler["input"], {"times", {1}, 1})};
    if (const auto given = sampler.find("interpolation")) {
      channel.interpolation =
          static_cast<Interpolation>(given->one_of({"LINEAR", "STEP", "CUBICSPLINE"}));
    }
    budget_.count_memory(1, sizeof(Channel));
    const std::size_t count =
        channel.times.size() * (channel.interpolation == Interpolation::cubic ? 3 : 1);
    const int components = property_components.at(static_cast<std::size_t>(property));
    channel.values = numbers(sampler["output"], {"its keys", {components}, count});
    if (property != NodeProperty::weights) {
      channel.values = channel.values.slice(0, count * components);
    } else if (channel.values.size() % count != 0) {
      sampler["output"].fail(
          fmt::format("expected a multiple of {} weights, found {}", count, channel.values.size()));
    }
    const bool in_order = cached(in_order_, channel.times.data(),
                                 [&] { return std::ranges::is_sorted(channel.times); });
    if (!in_order) sampler["input"].fail("expected times that never fall");
    return channel;
  }

 private:
  const Buffer<float>& numbers(const Field& reference, const AccessorUse& use) {
    const Accessor& accessor = accessors_.get(reference, use);
    return cached(numbers_, file_.accessors.index_of(reference), [&] {
      const int components = accessor.type.components;
      budget_.count_memory(accessor.count, components * sizeof(float));
      std::vector<float> all;
      all.reserve(accessor.count * components);
      for (std::size_t i = 0; i < accessor.count; ++i) {
        for (int k = 0; k < components; ++k) all.push_back(accessor.number(i, k));
      }
      if (!std::ranges::all_of(all, [](float number) { return std::isfinite(number); })) {
        reference.fail("expected finite numbers in its accessor");
      }
      return Buffer(std::move(all));
    });
  }

  File& file_;
  Accessors& accessors_;
  ModelBudget& budget_;
  std::map<std::size_t, Buffer<float>> numbers_;  // By accessor.
  std::map<const float*, bool> in_order_;         // Many channels may share one list of times.
};

}  // namespace

std::vector<Clip> read_clips(File& file, Accessors& accessors, std::span<const std::size_t> nodes,
                             ModelBudget& budget, std::vector<std::string>& warnings) {
  ClipReader reader(file, accessors, budget);
  std::vector<Clip> clips;
  for (std::size_t i = 0; i < file.animations.size(); ++i) {
    Clip& clip = clips.emplace_back(Clip{file.animations.name_of(i)});
    std::vector<std::string_view> unplayed;
    try {
      const Section samplers(file.animations[i], "samplers");
      for (const Field& channel : file.animations[i].elements_of("channels")) {
        const Target target = read_target(channel["target"], file.nodes);
        const auto* const known = std::ranges::find(property_paths, target.path);
        if (known == property_paths.end()) {
          unplayed.push_back(target.path);
        } else if (target.node) {
          const auto property = static_cast<NodeProperty>(known - property_paths.begin());
          clip.channels.push_back(reader.read_channel(samplers.at(channel["sampler"]), property));
          clip.channels.back().node = nodes[*target.node];
        }
      }
    } catch (const Error& error) {
      clip.channels.clear();
      clip.fault = error.what();
      warnings.push_back(fmt::format("{}; so \"{}\" cannot be played", error.what(), clip.name));
    }
    if (unplayed.empty()) continue;
    warnings.push_back(fmt::format("animation \"{}\": only nodes are animated, not {}{}", clip.name,
                                   unplayed.front(), unplayed.size() > 1 ? " and the like" : ""));
  }
  return clips;
}

}  // namespace touchstone::gltf
