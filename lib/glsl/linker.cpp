#include "glsl/linker.hpp"

#include <algorithm>
#include <utility>

#include "glsl/refuse.hpp"

namespace touchstone::glsl {
namespace {

std::string_view name_of(ShaderStage stage) {
  return stage == ShaderStage::vertex ? "vertex" : "fragment";
}

void expect_one_type(const Variable& a, const Variable& b) {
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

void merge(Global& into, Variable other) {
  if (into.storage != other.storage) refuse("`{}` is declared in two ways", into.name);
  if (into.type.is_array() && other.type.is_array()) {
    if (into.type.length == Type::unsized) into.type.length = other.type.length;
    if (other.type.length == Type::unsized) other.type.length = into.type.length;
  }
  expect_one_type(into, other);
  expect_one_value(into, other);
  if (!into.built_in && (into.invariant != other.invariant || into.centroid != other.centroid ||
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
}

void merge_globals(LinkedStage& linked) {
  for (const auto& shader : linked.shaders) {
    for (const Variable* const variable : shader->globals) {
      const auto [place, is_new] = linked.places.emplace(variable->name, linked.globals.size());
      if (is_new) {
        linked.globals.push_back({*variable});
      } else {
        merge(linked.globals[place->second], *variable);
      }
    }
  }
  std::vector<const Variable*> all;
  for (Global& global : linked.globals) {
    global.type = global.sized_type();
    if (global.type.is_array() && global.highest_index >= global.type.length) {
      refuse("`{}` has {} elements, and is used with the index {}", global.name, global.type.length,
             global.highest_index);
    }
    all.push_back(&global);
  }
  check_outputs(linked.stage, all);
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

  void visit(const Function& function) {
    const auto [state, is_new] = finished_.emplace(&function, false);
    if (!is_new && !state->second) refuse("`{}` calls itself, directly or not", function.name);
    if (!is_new) return;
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
    state->second = true;
  }

 private:
  LinkedStage& linked_;
  std::multimap<std::string_view, const Function*> by_name_;
  std::map<const Function*, bool> finished_;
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

void check_varying(const Global& output, const Global& input, Version version) {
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

LinkedStage link_stage(Shaders shaders, std::string_view entry) {
  LinkedStage linked;
  linked.stage = shaders[0]->language.stage;
  linked.shaders = std::move(shaders);
  check_versions(*linked.shaders[0], linked.shaders);
  merge_globals(linked);
  Calls calls(linked);
  for (const auto& shader : linked.shaders) {
    if (shader->initializer.body->body.empty()) continue;
    calls.visit(shader->initializer);
    linked.initializers.push_back(&shader->initializer);
  }
  const auto is_main = [](const Function* one) { return one->name == "main"; };
  if (std::ranges::any_of(linked.functions, is_main)) refuse("an initializer calls `main`");
  const Function* const main = calls.defined({.name = std::string(entry), .result = {}});
  if (main == nullptr) refuse("the {} stage has no `{}`", name_of(linked.stage), entry);
  calls.visit(*main);
  const Global* const position = linked.find("gl_Position");
  if (linked.stage == ShaderStage::vertex && (position == nullptr || !position->assigned) &&
      !newest_version(linked).has({140, 100})) {
    refuse("the vertex stage never writes gl_Position");
  }
  return linked;
}

void check_stages(const LinkedStage& vertex, const LinkedStage& fragment) {
  check_versions(*vertex.shaders[0], fragment.shaders);
  const Version version = newest_version(fragment);
  for (const Global& global : fragment.globals) {
    const Global* const other = vertex.find(global.name);
    if (global.built_in) continue;
    if (global.storage == Storage::uniform && other != nullptr &&
        other->storage == global.storage) {
      check_uniform(*other, global, version);
    }
    if (global.storage != Storage::input) continue;
    if (other != nullptr && other->storage == Storage::output) {
      check_varying(*other, global, version);
      if (global.active && !other->assigned && !version.has({130, 100})) {
        refuse("the fragment stage reads `{}`, which the vertex stage never writes", global.name);
      }
    } else if (global.active) {
      refuse("the fragment stage reads `{}`, which the vertex stage lacks", global.name);
    }
  }
  check_colors(vertex, fragment);
  const auto is_invariant = [](const Global* one) { return one != nullptr && one->invariant; };
  for (const auto& [input, output] :
       {std::pair("gl_FragCoord", "gl_Position"), std::pair("gl_PointCoord", "gl_PointSize")}) {
    if (version.es && is_invariant(fragment.find(input)) && !is_invariant(vertex.find(output))) {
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
