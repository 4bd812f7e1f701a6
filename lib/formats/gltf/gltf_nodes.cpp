#include "formats/gltf/gltf_nodes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

namespace touchstone::gltf {
namespace {

// About what a node takes, between the file and the frame.
constexpr std::uint64_t node_bytes = 1024;

// `entry` gives the 16 numbers, column by column.
template <typename Entry>
Place from_matrix(Entry entry) {
  const auto column = [&](int at) { return Vec3{entry(at), entry(at + 1), entry(at + 2)}; };
  return {column(12), {column(0), column(4), column(8)}};
}

template <typename Entry>
Mat3 from_quaternion(Entry entry) {
  return rotation_matrix({entry(0), entry(1), entry(2), entry(3)});
}

void read_transform(const Field& source, AssetNode& node) {
  const auto entries_of = [](const Field& list, std::size_t count) {
    return [numbers = list.elements(count)](int i) { return numbers[i].finite_float(); };
  };
  if (const auto matrix = source.find("matrix")) {
    node.transform = from_matrix(entries_of(*matrix, 16));
    return;
  }
  node.transform.position = vec3_or(source, "translation", {});
  node.scale = vec3_or(source, "scale", node.scale);
  if (const auto rotation = source.find("rotation")) {
    node.transform.orientation = from_quaternion(entries_of(*rotation, 4));
  }
}

struct Links {
  std::optional<std::size_t> parent{};
  std::vector<std::size_t> children{};
  bool in_scene = false;
};

std::vector<Links> read_links(const File& file) {
  std::vector<Links> links(file.nodes.size(), {.in_scene = file.scenes.size() == 0});
  for (std::size_t i = 0; i < links.size(); ++i) {
    for (const Field& reference : file.nodes[i].elements_of("children")) {
      const std::size_t child = file.nodes.index_of(reference);
      const std::optional<std::size_t> other = std::exchange(links[child].parent, i);
      if (!other) links[i].children.push_back(child);
      if (other.value_or(i) == i) continue;
      file.nodes[child].fail(
          fmt::format("a child of both nodes[{}] and nodes[{}]; nodes must form trees, with no "
                      "cycle and no shared child",
                      *other, i));
    }
  }
  if (file.scenes.size() == 0) return links;
  const std::optional<Field> chosen = find_reference(file.root, "scene");
  for (const Field& root :
       (chosen ? file.scenes.at(*chosen) : file.scenes[0]).elements_of("nodes")) {
    links[file.nodes.index_of(root)].in_scene = true;
  }
  return links;
}

class NodeReader {
 public:
  NodeReader(File& file, Accessors& accessors, ModelBudget& budget,
             std::vector<std::string>& warnings)
      : file_(file), accessors_(accessors), budget_(budget), warnings_(warnings) {}

  Nodes read() && {
    budget_.count_memory(file_.nodes.size(), node_bytes);
    std::vector<Links> links = read_links(file_);
    constexpr std::size_t unreached = -1;
    result_.by_file_index.assign(links.size(), unreached);
    std::vector<std::size_t> stack;
    for (std::size_t i = links.size(); i-- > 0;) {
      if (!links[i].parent) stack.push_back(i);
    }
    while (!stack.empty()) {
      const std::size_t i = stack.back();
      stack.pop_back();
      if (links[i].parent && links[*links[i].parent].in_scene) links[i].in_scene = true;
      file_.nodes[i].blame([&] { add_node(i, links[i]); });
      stack.insert(stack.end(), links[i].children.rbegin(), links[i].children.rend());
    }
    for (std::size_t i = 0; i < links.size(); ++i) {
      if (result_.by_file_index[i] == unreached) file_.nodes[i].fail("its ancestors form a cycle");
    }
    for (Skin& skin : result_.skins) {
      for (Joint& joint : skin) joint.node = result_.by_file_index[joint.node];
    }
    return std::move(result_);
  }

 private:
  void add_node(std::size_t index, const Links& links) {
    const Field& source = file_.nodes[index];
    result_.by_file_index[index] = result_.nodes.size();
    AssetNode& node = result_.nodes.emplace_back(AssetNode{
        .name = file_.nodes.name_of(index),
        .visible = boolean_or(find_extension(source, "KHR_node_visibility"), "visible", true),
        .leaf = links.in_scene && links.children.empty()});
    if (links.parent) node.parent = result_.by_file_index[*links.parent];
    read_transform(source, node);
    const std::optional<Field> mesh = find_reference(source, "mesh");
    if (!mesh) return;
    if (!links.in_scene) {
      if (file_.scenes.size() > 1) {
        warnings_.push_back(fmt::format("it has {} scenes, and only the default one is drawn",
                                        file_.scenes.size()));
      }
      return;
    }

    node.mesh = file_.meshes.index_of(*mesh);
    std::vector<Field> weights = source.elements_of("weights");
    if (weights.empty()) weights = file_.meshes[*node.mesh].elements_of("weights");
    budget_.count_memory(weights.size(), 4 * sizeof(float));
    for (const Field& weight : weights) node.weights.push_back(weight.finite_float());
    if (const auto skin = find_reference(source, "skin")) node.skin = skin_of(*skin);
    if (const auto copies =
            find_in(find_extension(source, "EXT_mesh_gpu_instancing"), "attributes")) {
      add_copies(*copies);
    }
  }

  // Hands the last node's mesh to its instances.
  void add_copies(const Field& attributes) {
    std::optional<std::size_t> count;
    const auto find = [&](std::string_view name, int components) -> const Accessor* {
      const std::optional<Field> reference = find_reference(attributes, name);
      if (!reference) return nullptr;
      const Accessor& accessor =
          accessors_.get(*reference, {name, {components}, count.value_or(0)});
      if (!count) count = accessor.count;
      return &accessor;
    };
    const Accessor* translations = find("TRANSLATION", 3);
    const Accessor* rotations = find("ROTATION", 4);
    const Accessor* scales = find("SCALE", 3);
    AssetNode& node = result_.nodes.back();
    if (!count) return;
    if (node.skin) {
      warnings_.push_back(
          fmt::format("node \"{}\" has a skin, so its instances are drawn as one", node.name));
      return;
    }
    budget_.count_memory(*count, node_bytes + 4 * (node.name.size() + node.weights.size()));
    node.leaf = false;
    AssetNode copy{.name = node.name,
                   .parent = result_.nodes.size() - 1,
                   .mesh = std::exchange(node.mesh, std::nullopt),
                   .is_copy = true};
    for (std::size_t i = 0; i < *count; ++i) {
      if (translations != nullptr) copy.transform.position = translations->vec3(i);
      if (scales != nullptr) copy.scale = scales->vec3(i);
      if (rotations != nullptr) {
        copy.transform.orientation =
            from_quaternion([&](int k) { return rotations->number(i, k); });
      }
      result_.nodes.push_back(copy);
    }
  }

  // Its joints are still the file's indices.
  std::size_t skin_of(const Field& reference) {
    const std::size_t index = cached(skins_, file_.skins.index_of(reference), [&] {
      const Field& source = file_.skins.at(reference);
      Skin& skin = result_.skins.emplace_back();
      for (const Field& joint : source["joints"].elements()) {
        skin.push_back({file_.nodes.index_of(joint)});
      }
      if (const auto matrices = find_reference(source, "inverseBindMatrices")) {
        const Accessor& inverses = accessors_.get(*matrices, {"its joints", {16}, skin.size()});
        for (std::size_t i = 0; i < skin.size(); ++i) {
          skin[i].from_mesh = from_matrix([&](int k) { return inverses.number(i, k); });
        }
      }
      return result_.skins.size() - 1;
    });
    budget_.count_memory(result_.skins[index].size(), sizeof(Joint));  // For each node's own pose.
    return index;
  }

  File& file_;
  Accessors& accessors_;
  ModelBudget& budget_;
  std::vector<std::string>& warnings_;
  Nodes result_;
  std::map<std::size_t, std::size_t> skins_;  // Ours, by the file's.
};

}  // namespace

Nodes read_nodes(File& file, Accessors& accessors, ModelBudget& budget,
                 std::vector<std::string>& warnings) {
  return NodeReader(file, accessors, budget, warnings).read();
}

}  // namespace touchstone::gltf
