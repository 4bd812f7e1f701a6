#include "program/spirv/flow.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <utility>

#include "program/limits.hpp"
#include "program/spirv/emitting.hpp"
#include "program/spirv/function.hpp"
#include "program/spirv/instructions.hpp"
#include "program/spirv/variables.hpp"
#include "touchstone/error.hpp"

namespace touchstone::program::spirv {
namespace {

// Writing a loop out stops at any of these.
constexpr std::size_t most_unrolled_turns = 64;
constexpr std::size_t most_unrolled_in_all = 4096;
constexpr std::size_t most_unrolled_operations = 16384;

struct Loop {
  std::size_t header = 0;
  Value turning = no_lanes;  ///< The lanes that began this turn.
  Value again = no_lanes;    ///< Those that have branched back.
  std::size_t unrolled = 0;
  /// Once it is a loop of ours: the carries of `turning`, of the lanes that have left, and of each
  /// cell, and what they were before.
  Scalars carries{};
  Scalars before{};
};

/// An `if`, a `switch` or a loop.
struct Construct {
  std::size_t merge = 0;
  Value lanes = no_lanes;  ///< Those at the merge block if none leaks.
  bool leaks = false;      ///< Whether any leaves by another way.
  std::optional<Loop> loop{};
};

struct Call {
  const Function* function = nullptr;
  const Instruction* caller = nullptr;
  Value lanes = no_lanes;
  std::uint32_t result = 0;            ///< Its first cell.
  std::map<Id, std::uint32_t> phis{};  ///< The first cell of each.
  std::vector<Value> waiting{};        ///< For each block, the lanes that have branched to it.
  std::vector<Construct> constructs{};
  std::size_t block = 0;
  std::size_t next = 0;  ///< Instruction, in the block.
};

class Flow {
 public:
  explicit Flow(State& state)
      : state_(state),
        builder_(state.builder),
        discarded_(state.add_cells(1)),
        turns_(state.add_cells(1)) {}

  Ending run(Id function) {
    enter(function, nullptr);
    while (!calls_.empty()) {
      Call& call = calls_.back();
      const std::span<const Instruction> body = call.function->blocks[call.block].body;
      const Instruction& instruction = body[call.next++];
      try {
        state_.spend(instruction.size());
        const std::optional<Id> result = instruction.typed_result();
        builder_.set_origin({instruction.line, result && state_.is_relaxed(*result)});
        if (call.next < body.size()) {
          step(instruction);
        } else {
          branch(instruction);
          next_block();
        }
      } catch (const Error& error) {
        instruction.blame(error.what());
      }
    }
    return {state_.cells[discarded_], rolled_.empty() ? no_lanes : overrun(), result_};
  }

 private:
  Value both(Value lanes, Value mask) { return builder_.emit(Op::bit_and, {lanes, mask}); }
  Value but(Value lanes, Value mask) { return builder_.emit(Op::bit_and_not, {lanes, mask}); }
  void add(Value& lanes, Value more) { lanes = builder_.emit(Op::bit_or, {lanes, more}); }
  Value overrun() {
    return builder_.emit(Op::less_signed,
                         {builder_.constant(limits::turns.most), state_.cells[turns_]});
  }

  void enter(Id id, const Instruction* caller) {
    const Function& function = functions_.try_emplace(id, state_.module, id).first->second;
    std::vector<Object> arguments;
    for (std::size_t i = 0; i < function.parameters.size(); ++i) {
      if (caller == nullptr) damaged("an entry point without parameters", "one with some");
      arguments.push_back(state_.object((*caller)[4 + i]));
    }
    state_.spend(function.blocks.size());
    state_.enter(function.kept);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      state_.define(function.parameters[i], std::move(arguments[i]));
    }
    Call call{&function, caller, state_.mask, state_.add_cells(function.result->scalars)};
    for (const auto& [phi, size] : function.phis) call.phis[phi] = state_.add_cells(size);
    call.waiting.resize(function.blocks.size(), no_lanes);
    calls_.push_back(std::move(call));
  }

  void leave() {
    const Call call = std::move(calls_.back());
    calls_.pop_back();
    state_.mask = call.lanes;
    const Type* const type = call.function->result;
    result_ = state_.read_cells(call.result, type->scalars);
    state_.leave();
    if (call.caller != nullptr) state_.define((*call.caller)[2], {type, result_});
  }

  void step(const Instruction& in) {
    Call& call = calls_.back();
    switch (in.opcode()) {
      case spv::OpLoopMerge:
        return;
      case spv::OpSelectionMerge:
        return open(in[1]);
      case spv::OpFunctionCall:
        return enter(in[3], &in);
      case spv::OpDemoteToHelperInvocation:
        return discard();
      case spv::OpEmitVertex:
        return emit_vertex(state_, open_loops_ > 0);
      case spv::OpEndPrimitive:
        return end_primitive(state_);
      case spv::OpPhi: {
        const Id id = in[2];
        return state_.define(id, {&state_.module.type(in[1]),
                                  state_.read_cells(call.phis.at(id), call.function->phis.at(id))});
      }
      case spv::OpVariable:
        if (call.block != 0 || in[3] != spv::StorageClassFunction) {
          damaged("variables at the start of their function", "one elsewhere");
        }
        declare_variable(state_, in);
        return;
      default:
        return run_instruction(state_, in);
    }
  }

  void discard() {
    if (state_.interface.stage != ShaderStage::fragment)
      unsupported("discard outside the fragment stage");
    add(state_.cells[discarded_], state_.mask);
  }

  void branch(const Instruction& in) {
    Call& call = calls_.back();
    const Value lanes = state_.mask;
    switch (in.opcode()) {
      case spv::OpBranch:
        return go_to(in[1], lanes);
      case spv::OpBranchConditional: {
        const Value condition = state_.scalar(in[1]);
        go_to(in[2], both(lanes, condition));
        return go_to(in[3], but(lanes, condition));
      }
      case spv::OpSwitch: {
        const Value selector = state_.scalar(in[1]);
        Value matched = no_lanes;
        for (std::size_t i = 3; i < in.size(); i += 2) {
          const Value match = builder_.emit(Op::equal_words, {selector, builder_.constant(in[i])});
          go_to(in[i + 1], both(lanes, but(match, matched)));
          add(matched, match);
        }
        return go_to(in[2], but(lanes, matched));
      }
      case spv::OpKill:
      case spv::OpTerminateInvocation:
        discard();
        // The lanes go on as helpers, so that their neighbors keep their derivatives.
        if (!call.constructs.empty()) add(call.waiting[call.constructs.back().merge], lanes);
        return;
      case spv::OpReturnValue:
        state_.write_cells(call.result, state_.scalars(in[1], call.function->result->scalars),
                           lanes);
        [[fallthrough]];
      case spv::OpReturn:
      case spv::OpUnreachable:
        for (Construct& construct : call.constructs) construct.leaks = true;
        return;
      default:
        damaged("a branch at the end of a block", name_of("Op", in.opcode()));
    }
  }

  void go_to(Id label, Value lanes) {
    if (lanes == no_lanes) return;
    Call& call = calls_.back();
    const std::size_t target = call.function->position_of(label);
    fill_phis(call.function->blocks[target], lanes);
    const bool back = target <= call.block;
    for (std::size_t i = call.constructs.size(); i-- > 0;) {
      Construct& around = call.constructs[i];
      if (!back && target <= around.merge) break;
      if (around.loop && around.loop->header == target) return add(around.loop->again, lanes);
      if (around.loop) damaged("a branch within its loop", fmt::format("one to %{}", label));
      around.leaks = true;
    }
    if (back) damaged("a branch back to a loop's header", fmt::format("one to %{}", label));
    add(call.waiting[target], lanes);
  }

  void fill_phis(const Block& target, Value lanes) {
    const Call& call = calls_.back();
    for (const Instruction& phi : target.body) {
      if (phi.opcode() != spv::OpPhi) break;
      state_.spend(phi.size());
      for (std::size_t i = 3; i < phi.size(); i += 2) {
        if (phi[i + 1] != call.function->blocks[call.block].label) continue;
        state_.write_cells(call.phis.at(phi[2]),
                           state_.scalars(phi[i], call.function->phis.at(phi[2])), lanes);
      }
    }
  }

  void open(Id merge_label) {
    Call& call = calls_.back();
    const std::size_t merge = call.function->position_of(merge_label);
    if (merge <= call.block || (!call.constructs.empty() && merge > call.constructs.back().merge)) {
      damaged("branches and loops that nest", fmt::format("a merge at %{}", merge_label));
    }
    limits::nesting.check(call.constructs.size() + 1);
    call.constructs.push_back({merge, call.waiting[merge]});
    add(call.constructs.back().lanes, state_.mask);
  }

  void start_block(std::size_t block, Value lanes) {
    calls_.back().block = block;
    calls_.back().next = 0;
    state_.mask = lanes;
    state_.start_block();
  }

  /// Goes to the next block that any lane may reach, or back to the caller.
  void next_block() {
    Call& call = calls_.back();
    for (std::size_t block = call.block + 1; block < call.waiting.size(); ++block) {
      state_.spend(1);
      for (; !call.constructs.empty() && call.constructs.back().merge == block;
           call.constructs.pop_back()) {
        Construct& construct = call.constructs.back();
        if (construct.loop && end_turn(construct)) return;
        if (!construct.leaks && builder_.optimizes()) call.waiting[block] = construct.lanes;
      }
      if (call.waiting[block] == no_lanes) continue;
      start_block(block, std::exchange(call.waiting[block], no_lanes));
      if (const Block& header = call.function->blocks[block]; header.loop_merge) {
        open(*header.loop_merge);
        call.constructs.back().loop = Loop{block, state_.mask};
        if (!builder_.optimizes() || rolled_.contains(&header)) roll(call.constructs.back());
      }
      return;
    }
    leave();
  }

  /// Makes the rest of a loop's turns a loop of ours.
  void roll(Construct& construct) {
    Loop& loop = *construct.loop;
    Call& call = calls_.back();
    rolled_.insert(&call.function->blocks[loop.header]);
    loop.before = {state_.mask, call.waiting[construct.merge]};
    loop.before.insert(loop.before.end(), state_.cells.begin(), state_.cells.end());
    builder_.emit(Op::loop, {});
    ++open_loops_;
    for (const Value value : loop.before)
      loop.carries.push_back(builder_.emit(Op::carry, {value, value}));
    state_.mask = loop.turning = loop.carries[0];
    call.waiting[construct.merge] = loop.carries[1];
    std::copy(loop.carries.begin() + 2, loop.carries.end(), state_.cells.begin());
  }

  /// Returns whether it has begun another turn.
  bool end_turn(Construct& construct) {
    Loop& loop = *construct.loop;
    Value& left = calls_.back().waiting[construct.merge];
    const bool rolled = !loop.carries.empty();
    const bool together = loop.again == loop.turning;
    Value again = std::exchange(loop.again, no_lanes);
    const Value turns = builder_.within(again, state_.cells[turns_]);
    state_.write_cells(turns_, {builder_.emit(Op::add_words, {turns, builder_.constant(1)})},
                       again);
    Value stopped = state_.cells[discarded_];
    if (rolled) add(stopped, overrun());
    add(left, both(again, stopped));
    again = but(again, stopped);
    if (rolled) {
      builder_.set_next(loop.carries[0], again);
      builder_.set_next(loop.carries[1], left);
      for (std::size_t i = 2; i < loop.carries.size(); ++i) {
        Value& cell = state_.cells[i - 2];
        builder_.set_next(loop.carries[i], cell);
        if (cell == loop.carries[i]) cell = loop.before[i];
      }
      builder_.emit(Op::repeat, {again});
      --open_loops_;
      return false;
    }
    if (again == no_lanes) return false;
    start_block(loop.header, again);
    loop.turning = again;
    if (!together || ++loop.unrolled > most_unrolled_turns || ++unrolled_ > most_unrolled_in_all ||
        builder_.size() > most_unrolled_operations) {
      roll(construct);
    }
    return true;
  }

  State& state_;
  Builder& builder_;
  std::uint32_t discarded_;  ///< A cell: the mask of the lanes that have met a `discard`.
  std::uint32_t turns_;      ///< A cell: how often each lane has branched back.
  std::map<Id, Function> functions_;
  std::vector<Call> calls_;
  Scalars result_;                 ///< Of the last call to end.
  std::set<const Block*> rolled_;  ///< The headers of loops that are not worth writing out again.
  std::size_t unrolled_ = 0;
  int open_loops_ = 0;  ///< The loops of ours that have begun and not ended.
};

}  // namespace

Ending run_function(State& state, Id function) { return Flow(state).run(function); }

}  // namespace touchstone::program::spirv
