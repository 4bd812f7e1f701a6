#include "program/intervals/plan.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>

#include "program/intervals/terms.hpp"

namespace touchstone::intervals {
namespace {

class Planner {
 public:
  Planner(const Program& program, bool relaxes)
      : program_(program),
        nodes_(to_nodes(program, relaxes)),
        count_(static_cast<NodeId>(nodes_.size())),
        terms_(find_terms(nodes_)),
        last_use_(count_),
        places_(count_),
        freed_after_(count_) {}

  Plan run() && {
    plan_.words = slots::end;
    plan_.inputs.resize(program_.interface.inputs.size());
    find_last_uses();
    for (NodeId id = 0; id < count_; ++id) {
      if (nodes_[id].is_shared) add_shared(id);
    }
    plan_.prologue_words = plan_.words;
    for (NodeId id = 0; id < count_; ++id) {
      if (nodes_[id].is_shared) continue;
      enter(nodes_[id].guard);
      add_steps(id);
      free_.insert(free_.end(), freed_after_[id].begin(), freed_after_[id].end());
    }
    return std::move(plan_);
  }

 private:
  /// Where a node's value is.
  struct Place {
    Slot range{};
    Slot form{};
    std::vector<Slot> terms{};  ///< One for each source that it keeps.
    std::size_t look_up = 0;
  };

  struct Loop {
    NodeId start;
    std::size_t first_step;
  };

  void find_last_uses() {
    std::vector<NodeId> open;
    for (NodeId id = 0; id < count_; ++id) {
      const Node& node = nodes_[id];
      if (node.is_shared) continue;
      if (node.rule == Rule::loop) open.push_back(id);
      const auto use = [&](NodeId used, NodeId at) {
        // What comes from before a loop is needed on each of its turns.
        const auto outermost = std::ranges::upper_bound(open, used);
        if (outermost != open.end()) at = nodes_[*outermost].loop_end;
        last_use_[used] = std::max(last_use_[used], at);
      };
      const bool lasts = node.rule == Rule::carry || node.rule == Rule::loop;
      use(id, lasts ? node.loop_end : id);
      use(node.guard, id);
      for (const NodeId operand : node.operands) use(operand, lasts ? node.loop_end : id);
      if (node.rule == Rule::repeat) open.pop_back();
    }
  }

  std::uint32_t take_words(std::size_t count) {
    return std::exchange(plan_.words, plan_.words + static_cast<std::uint32_t>(count));
  }

  Slot take_register(NodeId last_use) {
    if (free_.empty()) free_.push_back({take_words(register_words), false});
    freed_after_[last_use].push_back(free_.back());
    free_.pop_back();
    return freed_after_[last_use].back();
  }

  [[nodiscard]] Step step_of(NodeId id) const {
    const Node& node = nodes_[id];
    Step step{.rule = node.rule,
              .is_float = node.is_float,
              .decides = node.feeds_number && !node.is_shared,
              .immediate = node.immediate,
              .result = places_[id].range,
              .guard = places_[node.guard].range,
              .line = node.line};
    for (std::size_t i = 0; i < std::min(node.operands.size(), step.operands.size()); ++i) {
      step.operands[i] = places_[node.operands[i]].range;
    }
    return step;
  }

  void add_shared(NodeId id) {
    places_[id].range = {take_words(shared_words)};
    plan_.prologue.push_back(step_of(id));
    if (last_use_[id] != 0) plan_.shared.push_back(places_[id].range);
  }

  /// Steps that have one guard are jumped over together.
  void enter(NodeId guard) {
    if (guard == guard_) return;
    if (guard_ != everywhere) plan_.steps[jump_].immediate = static_cast<Word>(plan_.steps.size());
    guard_ = guard;
    jump_ = plan_.steps.size();
    if (guard == everywhere) return;
    plan_.steps.push_back({.rule = Rule::jump_if_none, .operands = {places_[guard].range}});
  }

  void add_steps(NodeId id) {
    const Node& node = nodes_[id];
    if (node.rule == Rule::repeat) return end_loop(id);
    if (node.rule == Rule::look_up) return add_look_up(id);
    if (node.rule == Rule::texel) {
      places_[id].range = plan_.look_ups[places_[node.operands[0]].look_up].results[node.immediate];
    } else if (node.rule != Rule::output) {
      places_[id].range = take_register(last_use_[id]);
    }
    Step step = step_of(id);
    step.form = form_of(id);
    if (node.rule == Rule::texel && !step.form) return;
    if (node.rule == Rule::input) {
      std::optional<InputRows>& rows = plan_.inputs[node.immediate];
      if (!rows) rows = {take_words(3 * block_lanes)};
      rows->has_step_error = rows->has_step_error || step.form;
      step.port_type = program_.interface.inputs[node.immediate].type;
      step.immediate = rows->first;
    } else if (node.rule == Rule::output) {
      const std::vector<program::Port>& ports = program_.interface.outputs;
      step.port_type =
          node.immediate < ports.size() ? ports[node.immediate].type : program::Scalar::boolean;
      step.immediate = take_words(2 * block_lanes);
      plan_.outputs.push_back({step.immediate, step.port_type});
    } else if (node.rule == Rule::derivative) {
      plan_.has_derivatives = true;
    } else if (node.rule == Rule::loop || node.rule == Rule::carry) {
      if (node.rule == Rule::loop) loops_.push_back({id, 0});
      if (node.rule == Rule::carry) step.rule = Rule::copy;
      loops_.back().first_step = plan_.steps.size() + 1;
    }
    plan_.steps.push_back(std::move(step));
  }

  std::optional<FormSlots> form_of(NodeId id) {
    const Node& node = nodes_[id];
    const auto& [kept, cancels] = terms_[id];
    if (kept.empty() && !cancels) return std::nullopt;
    FormSlots form{.follows_operands = cancels || kept.front() != id};
    Place& place = places_[id];
    if (!kept.empty()) form.result = place.form = take_register(last_use_[id]);
    std::map<NodeId, TermSlots> terms;
    for (const NodeId source : kept) {
      place.terms.push_back(take_register(last_use_[id]));
      if (source == id) form.own_term = place.terms.back();
      if (source != id) terms[source] = {.result = place.terms.back(), .stays = true};
    }
    const bool differences = node.rule == Rule::derivative;
    const std::size_t operands = differences ? 1 : smooth_operands(node.rule);
    for (std::size_t i = 0; i < operands && form.follows_operands; ++i) {
      const NodeId operand = node.operands[i];
      if (!passes_terms(nodes_, operand, id)) continue;
      form.operands[i] = places_[operand].form;
      for (std::size_t k = 0; k < terms_[operand].kept.size(); ++k) {
        const NodeId source = terms_[operand].kept[k];
        terms[source].operands[i] = places_[operand].terms[k];
        if (differences) terms[source].stays = nodes_[source].rule == Rule::input;
      }
    }
    for (const auto& [source, term] : terms) form.terms.push_back(term);
    return form;
  }

  void add_look_up(NodeId id) {
    const Node& node = nodes_[id];
    const program::LookUp& what = program_.code.look_ups[node.immediate];
    LookUpSlots look_up{.what = what,
                        .gives_floats = gives_floats(what, program_.interface),
                        .serves_helpers = node.feeds_derivative};
    std::size_t next = 0;
    for (std::uint32_t left = what.arguments; left != 0; left &= left - 1) {
      look_up.arguments[std::countr_zero(left)] = places_[node.operands[next++]].range;
    }
    for (NodeId texel = id + 1; texel < count_ && texel <= last_use_[id]; ++texel) {
      const Node& user = nodes_[texel];
      if (user.rule != Rule::texel || user.operands[0] != id) continue;
      look_up.results[user.immediate] = take_register(std::max(last_use_[texel], last_use_[id]));
      look_up.channels = std::max<std::size_t>(look_up.channels, user.immediate + 1);
    }
    places_[id].look_up = plan_.look_ups.size();
    Step step = step_of(id);
    step.immediate = static_cast<Word>(plan_.look_ups.size());
    plan_.steps.push_back(step);
    plan_.look_ups.push_back(look_up);
  }

  void end_loop(NodeId id) {
    const Loop loop = loops_.back();
    loops_.pop_back();
    const Slot given_up = places_[loop.start].range;
    const std::size_t leave = plan_.steps.size();
    plan_.steps.push_back(step_of(id));
    plan_.steps.back().result = given_up;
    // All carries change at once, so one that feeds another is first set aside.
    std::vector<Step> changes;
    for (NodeId carry = loop.start + 1; nodes_[carry].rule == Rule::carry; ++carry) {
      Step change = step_of(carry);
      change.operands = {change.operands[1], given_up};
      if (nodes_[nodes_[carry].operands[1]].rule == Rule::carry) {
        plan_.steps.push_back({.result = take_register(id), .operands = change.operands});
        change.operands[0] = plan_.steps.back().result;
      }
      changes.push_back(change);
    }
    plan_.steps.insert(plan_.steps.end(), changes.begin(), changes.end());
    plan_.steps.push_back(
        {.rule = Rule::jump_if_none, .immediate = static_cast<Word>(loop.first_step)});
    plan_.steps[leave].immediate = static_cast<Word>(plan_.steps.size());
  }

  const Program& program_;
  Nodes nodes_;
  NodeId count_;
  std::vector<Terms> terms_;
  std::vector<NodeId> last_use_;  ///< 0 for a shared value that only the prologue reads.
  std::vector<Place> places_;
  std::vector<std::vector<Slot>> freed_after_;
  std::vector<Slot> free_;
  std::vector<Loop> loops_;
  NodeId guard_ = everywhere;  ///< Of the last step.
  std::size_t jump_ = 0;       ///< The step that tests it.
  Plan plan_;
};

}  // namespace

std::shared_ptr<const Plan> plan_for(const ProgramRef& program, bool relaxes) {
  static std::mutex mutex;
  using Plans = std::array<std::shared_ptr<const Plan>, 2>;
  // A frame may still be built while the process exits.
  static auto& plans = *new std::map<std::weak_ptr<const Program>, Plans, std::owner_less<>>;
  const std::lock_guard lock(mutex);
  std::shared_ptr<const Plan>& plan = plans[program][relaxes ? 1 : 0];
  if (!plan) {
    std::erase_if(plans, [](const auto& entry) { return entry.first.expired(); });
    plan = std::make_shared<const Plan>(Planner(*program, relaxes).run());
  }
  return plan;
}

}  // namespace touchstone::intervals
