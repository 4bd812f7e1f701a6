#include "glsl/linker.hpp"

#include <algorithm>
#include <utility>

#include "glsl/refuse.hpp"
#include "touchstone/names.hpp"

namespace touchstone::glsl {
namespace {

/// Whether the matrices of two equal types lie the same way.
bool has_one_layout(const Type& a, const Type& b) {
  return a.row_major == b.row_major &&
         (a.structure == nullptr || std::ranges::equal(a.structure->fields, b.structure->fields,
                                                       has_one_layout, &Field::type, &Field::type));
}

void expect_one_type(const Variable& a, const Variable& b) {
  if (a.is_block() && (a.type != b.type || !has_one_layout(a.type, b.type))) {
    refuse("the block `{}` is declared in two ways", a.type.structure->name);
  }
  if (a.type != b.type) refuse("`{}` is both {} and {}", a.name, a.type.name(), b.type.name());
}

void expect_one_value(const Variable& a, const Variable& b) {
  const auto has_one = [](const Variable& x) {
    return x.has_computed_initializer || !x.value.empty();
  };
  if (has_one(a) && has_one(b) && (a.value.empty() || a.value != b.value)) {
    refuse("`{}` has two initializers that are not the same constant", a.name);
  }
}

/// Gives each member without a length the one that `length_of` has for its name, if any.
template <typename LengthOf>
void size_members(Global& block, const LengthOf& length_of) {
  if (!block.type.has_unsized_field()) return;
  Structure sized{.name = block.type.structure->name, .fields = {}, .is_packed = true};
  for (Field field : block.type.structure->fields) {
    if (field.type.length == Type::unsized) field.type.length = length_of(field.name);
    sized.add(std::move(field));
  }
  block.sized_block = std::make_shared<const Structure>(std::move(sized));
  block.type.structure = block.sized_block.get();
}

void take_member_lengths(Global& block, const Global& from) {
  size_members(block, [&](const std::string& name) {
    const std::vector<Field>& fields = from.type.structure->fields;
    const auto same = std::ranges::find(fields, name, &Field::name);
    return same != fields.end() && same->type.is_array() ? same->type.length : Type::unsized;
  });
}

void check_index(std::string_view name, const Type& type, int highest) {
  if (type.is_array() && highest >= type.length) {
    refuse("`{}` has {} elements, and is used with the index {}", name, type.length, highest);
  }
}

/// An array that no shader has given a length is as long as its uses need.
void size_arrays(Global& global) {
  global.type = global.sized_type();
  check_index(global.name, global.type, global.highest_index);
  if (!global.is_block()) return;
  const auto highest = [&](const std::string& name) {
    return global.members.contains(name) ? global.members.at(name) : -1;
  };
  size_members(global, [&](const std::string& name) { return std::max(highest(name), 0) + 1; });
  for (const Field& field : global.type.structure->fields) {
    check_index(field.name, field.type, highest(field.name));
  }
}

void merge(Global& into, Global other, bool privileged) {
  if (into.storage != other.storage) refuse("`{}` is declared in two ways", into.name);
  take_member_lengths(into, other);
  take_member_lengths(other, into);
  if (into.type.is_array() && other.type.is_array()) {
    if (into.type.length == Type::unsized) into.type.length = other.type.length;
    if (other.type.length == Type::unsized) other.type.length = into.type.length;
  }
  expect_one_type(into, other);
  expect_one_value(into, other);
  const bool lacks_layout = (into.used && !into.coordinates && other.coordinates) ||
                            (other.used && !other.coordinates && into.coordinates);
  if (!privileged && (lacks_layout || into.has_instance_name != other.has_instance_name)) {
    refuse("`{}` is declared in two ways", into.name);
  }
  agree(into.coordinates, other.coordinates, into.name);
  agree(into.location, other.location, into.name);
  if (!into.built_in && !privileged &&
      (into.invariant != other.invariant || into.centroid != other.centroid ||
       into.interpolation != other.interpolation)) {
    refuse("`{}` is declared with different qualifiers", into.name);
  }
  if (into.value.empty()) into.value = std::move(other.value);
  if (!into.interpolation) into.interpolation = other.interpolation;
  into.has_computed_initializer |= other.has_computed_initializer;
  into.used |= other.used;
  into.assigned |= other.assigned;
  into.highest_index = std::max(into.highest_index, other.highest_index);
  into.elements |= other.elements;
  for (const auto& [name, highest] : other.members) {
    int& known = into.members.emplace(name, highest).first->second;
    known = std::max(known, highest);
  }
}

void merge_globals(LinkedStage& linked) {
  for (const auto& shader : linked.shaders) {
    for (const Variable* const variable : shader->globals) {
      if (variable->built_in && variable->is_block() && !variable->used) continue;
      const auto [place, is_new] = linked.places.emplace(variable->name, linked.globals.size());
      if (is_new) {
        linked.globals.push_back({*variable});
      } else {
        merge(linked.globals[place->second], {*variable}, shader->language.privileged);
      }
    }
  }
  std::vector<const Variable*> all;
  for (Global& global : linked.globals) {
    if (linked.geometry.input && global.storage == Storage::input && global.type.is_array()) {
      set_vertex_count(global, corners_of(*linked.geometry.input));
    }
    size_arrays(global);
    global.active = global.storage == Storage::uniform && !global.value.empty();
    all.push_back(&global);
  }
  check_outputs(linked.stage, all);
}

void merge_layouts(LinkedStage& linked) {
  GeometryLayout& all = linked.geometry;
  for (const auto& shader : linked.shaders) {
    agree(all.input, shader->geometry.input, "the input primitive");
    agree(all.output, shader->geometry.output, "the output primitive");
    agree(all.max_vertices, shader->geometry.max_vertices, "max_vertices");
    for (const auto& [storage, members] : shader->per_vertex)
      agree(linked.per_vertex[storage], {members}, "gl_PerVertex");
  }
  const auto is_used_member = [](const Variable* one) { return one->used && is_per_vertex(*one); };
  for (const auto& shader : linked.shaders) {
    if (linked.per_vertex.contains(Storage::output) && !shader->language.privileged &&
        !shader->per_vertex.contains(Storage::output) &&
        std::ranges::any_of(shader->globals, is_used_member)) {
      refuse("one shader declares gl_PerVertex, and another uses it without");
    }
  }
  if (linked.stage == ShaderStage::geometry && !(all.input && all.output && all.max_vertices)) {
    refuse("the geometry stage must declare its input, its output and max_vertices");
  }
}

/// Finds the functions that can run.
class Calls {
 public:
  explicit Calls(LinkedStage& linked) : linked_(linked) {
    for (const auto& shader : linked.shaders) {
      for (const Function& function : shader->functions) {
        if (!function.body || function.built_in) continue;
        if (defined(function) != nullptr) refuse("`{}` is defined twice", function.name);
        by_name_.emplace(function.name, &function);
      }
    }
  }

  /// The definition with the same name and parameters.
  [[nodiscard]] const Function* defined(const Function& wanted) const {
    for (auto [at, end] = by_name_.equal_range(wanted.name); at != end; ++at) {
      if (at->second->takes_the_same(wanted)) return at->second;
    }
    return nullptr;
  }

  /// No function may call itself, even one that cannot run.
  void check_recursion() {
    for (const auto& [name, function] : by_name_) check_recursion(*function);
  }

  /// Visits the function of this name without parameters, if there is one.
  const Function* visit(const std::string& name) {
    const Function* const found = defined({.name = name, .result = {}});
    if (found != nullptr) visit(*found);
    return found;
  }

  void visit(const Function& function) {
    if (!visited_.insert(&function).second) return;
    const Nested nested(depth_);
    for (const Function* const callee : function.callees) {
      const Function* const definition = callee->body ? callee : defined(*callee);
      if (definition == nullptr) refuse("`{}` is called, but not defined", callee->name);
      const auto goes_out = [](const Parameter& one) { return one.out; };
      if (definition->result != callee->result ||
          !std::ranges::equal(definition->parameters, callee->parameters, {}, goes_out, goes_out)) {
        refuse("`{}` is declared in two ways", callee->name);
      }
      linked_.definitions[callee] = definition;
      visit(*definition);
    }
    for (const Variable* const global : function.globals) {
      linked_.globals[linked_.places.at(global->name)].active = true;
    }
    linked_.functions.push_back(&function);
  }

 private:
  void check_recursion(const Function& function) {
    const auto [state, is_new] = finished_.emplace(&function, false);
    if (!is_new && !state->second) refuse("`{}` calls itself, directly or not", function.name);
    if (!is_new) return;
    const Nested nested(depth_);
    for (const auto* const callees : {&function.callees, &function.idle_callees}) {
      for (const Function* const callee : *callees) {
        if (const Function* const definition = defined(*callee)) check_recursion(*definition);
      }
    }
    state->second = true;
  }

  LinkedStage& linked_;
  std::multimap<std::string_view, const Function*> by_name_;
  std::map<const Function*, bool> finished_;  ///< Whether the search for recursion has left each.
  std::set<const Function*> visited_;
  int depth_ = 0;
};

Version newest_version(const LinkedStage& stage) {
  Version newest{0};
  for (const auto& shader : stage.shaders) {
    if (shader->language.version.number > newest.number) newest = shader->language.version;
  }
  return newest;
}

void check_versions(const Shader& first, const Shaders& others) {
  const Version version = first.language.version;
  for (const auto& other : others) {
    const Language& language = other->language;
    if (!language.privileged && (version.es || language.version.es) &&
        version != language.version) {
      refuse("a shader in GLSL ES links only with others of its version");
    }
  }
}

void check_varying(const Global& output, Variable input, const LinkedStage& later) {
  const Version version = newest_version(later);
  if (later.stage == ShaderStage::geometry) input.type = input.type.part(0);
  expect_one_type(output, input);
  if (output.invariant != input.invariant && !version.has({420, 300})) {
    refuse("`{}` is invariant in only one stage", input.name);
  }
  constexpr Interpolation usual = Interpolation::perspective;
  if (output.interpolation.value_or(usual) != input.interpolation.value_or(usual)) {
    refuse("`{}` is interpolated in two ways", input.name);
  }
}

void check_colors(const LinkedStage& vertex, const LinkedStage& fragment) {
  for (const std::string name : {"Color", "SecondaryColor"}) {
    std::set<std::optional<Interpolation>> ways;
    for (const Global* const one : {vertex.find("gl_Front" + name), vertex.find("gl_Back" + name),
                                    fragment.find("gl_" + name)}) {
      if (one != nullptr && one->used) ways.insert(one->interpolation);
    }
    if (ways.size() > 1 && fragment.uses("gl_" + name))
      refuse("gl_{} is interpolated in two ways", name);
  }
}

void check_per_vertex(const LinkedStage& earlier, const LinkedStage& later) {
  const auto given = earlier.per_vertex.find(Storage::output);
  const auto taken = later.per_vertex.find(Storage::input);
  if (given == earlier.per_vertex.end() ||
      !later.uses(block_variable(Storage::input, "gl_PerVertex"))) {
    return;
  }
  if (taken == later.per_vertex.end() || taken->second != given->second) {
    refuse("the {} stage must declare gl_PerVertex as the {} stage does", name_of(later.stage),
           name_of(earlier.stage));
  }
}

void check_uniform(const Global& a, const Global& b, Version version) {
  expect_one_type(a, b);
  expect_one_value(a, b);
  if (a.precision != b.precision && ((a.used && b.used) || version.has(glsl_130))) {
    refuse("`{}` has two precisions", a.name);
  }
}

}  // namespace

const Global* LinkedStage::find(std::string_view name) const {
  const auto found = places.find(name);
  return found == places.end() ? nullptr : &globals[found->second];
}

bool LinkedStage::uses(std::string_view name) const {
  const Global* const global = find(name);
  return global != nullptr && global->active;
}

bool LinkedStage::assigns(std::string_view name) const {
  return uses(name) && find(name)->assigned;
}

LinkedStage link_stage(Shaders shaders) {
  LinkedStage linked;
  linked.stage = shaders[0]->language.stage;
  linked.shaders = std::move(shaders);
  check_versions(*linked.shaders[0], linked.shaders);
  merge_layouts(linked);
  merge_globals(linked);
  Calls calls(linked);
  calls.check_recursion();
  if (const Function* const before = calls.visit("gl__before")) linked.entry.push_back(before);
  for (const auto& shader : linked.shaders) {
    if (shader->initializer.body->body.empty()) continue;
    calls.visit(shader->initializer);
    linked.entry.push_back(&shader->initializer);
  }
  linked.entry.push_back(calls.visit("main"));
  if (linked.entry.back() == nullptr) refuse("the {} stage has no `main`", name_of(linked.stage));
  linked.after = calls.visit("gl__after");
  const Global* const position = linked.find("gl_Position");
  if (linked.stage == ShaderStage::vertex && (position == nullptr || !position->assigned) &&
      !newest_version(linked).has({140, 100})) {
    refuse("the vertex stage never writes gl_Position");
  }
  return linked;
}

void check_uniforms(const LinkedStage& a, const LinkedStage& b) {
  check_versions(*a.shaders[0], b.shaders);
  for (const Global& global : b.globals) {
    const Global* const other = a.find(global.name);
    if (!global.built_in && global.storage == Storage::uniform && other != nullptr &&
        other->storage == global.storage) {
      check_uniform(*other, global, newest_version(b));
    }
  }
}

void check_varyings(const LinkedStage& earlier, const LinkedStage& later) {
  const Version version = newest_version(later);
  for (const Global& global : later.globals) {
    if (global.built_in || global.storage != Storage::input) continue;
    const Global* const other = earlier.find(output_name(global.name));
    const bool declared = other != nullptr && other->storage == Storage::output;
    if (declared) check_varying(*other, global, later);
    if (global.active && (!declared || (!other->assigned && !version.has({130, 100})))) {
      refuse("the {} stage reads `{}`, which the {} stage {}", name_of(later.stage), global.name,
             name_of(earlier.stage), declared ? "never writes" : "lacks");
    }
  }
  check_colors(earlier, later);
  check_per_vertex(earlier, later);
  const auto is_invariant = [](const Global* one) { return one != nullptr && one->invariant; };
  for (const auto& [input, output] :
       {std::pair("gl_FragCoord", "gl_Position"), std::pair("gl_PointCoord", "gl_PointSize")}) {
    if (version.es && is_invariant(later.find(input)) && !is_invariant(earlier.find(output))) {
      refuse("{} can be invariant only if {} is", input, output);
    }
  }
}

void check_outputs(ShaderStage stage, std::span<const Variable* const> globals) {
  std::vector<std::string_view> rivals;
  bool has_own = false;
  for (const Variable* const global : globals) {
    if (global->storage != Storage::output || !global->assigned) continue;
    const std::string& name = global->name;
    const bool own = stage == ShaderStage::fragment && !name.starts_with("gl_");
    if ((own && !std::exchange(has_own, true)) || name == "gl_FragColor" || name == "gl_FragData" ||
        name == "gl_ClipVertex" || name == "gl_ClipDistance") {
      rivals.push_back(name);
    }
  }
  if (rivals.size() > 1) refuse("both `{}` and `{}` are written", rivals[0], rivals[1]);
}

}  // namespace touchstone::glsl
