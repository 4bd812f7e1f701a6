#include "program/spirv/function.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <spirv/unified1/spirv.hpp>

namespace touchstone::program::spirv {
namespace {

/// What may follow a block, with what must come last at the back.
std::vector<Id> followers(const Block& block) {
  std::vector<Id> labels;
  const Instruction& last = block.body.back();
  if (last.opcode() == spv::OpBranch) labels = {last[1]};
  if (last.opcode() == spv::OpBranchConditional) labels = {last[2], last[3]};
  if (last.opcode() == spv::OpSwitch) {
    for (std::size_t i = 2; i < last.size(); i += 2) labels.push_back(last[i]);
  }
  if (block.body.size() > 1) {
    const Instruction& merge = block.body[block.body.size() - 2];
    if (merge.opcode() == spv::OpLoopMerge) labels.insert(labels.end(), {merge[2], merge[1]});
    if (merge.opcode() == spv::OpSelectionMerge) labels.push_back(merge[1]);
  }
  return labels;
}

}  // namespace

Function::Function(const Module& module, Id id) {
  const std::span<const Instruction> code = module.function(id);
  result = &module.type(code[0][1]);
  std::size_t at = 1;
  for (; at < code.size() && code[at].opcode() == spv::OpFunctionParameter; ++at) {
    parameters.push_back(code[at][2]);
  }
  if (at == code.size() || code[at].opcode() != spv::OpLabel) {
    damaged(fmt::format("a block in the function %{}", id), "none");
  }
  const Id first = code[at][1];
  std::map<Id, Block> all;
  while (at < code.size()) {
    const Id label = code[at][1];
    const std::size_t start = ++at;
    while (at < code.size() && code[at].opcode() != spv::OpLabel) ++at;
    if (at == start) damaged(fmt::format("a branch in the block %{}", label), "nothing");
    Block& block = all[label] = {label, code.subspan(start, at - start), std::nullopt};
    if (code[at - 2].opcode() == spv::OpLoopMerge) block.loop_merge = code[at - 2][1];
  }
  order(all, first);
  find_kept(module);
}

std::size_t Function::position_of(Id label) const {
  const auto found = positions_.find(label);
  if (found == positions_.end()) damaged("a block", fmt::format("%{}", label));
  return found->second;
}

// The reverse of the order in which a depth-first search leaves the blocks.
void Function::order(const std::map<Id, Block>& all, Id first) {
  std::vector<std::pair<const Block*, std::vector<Id>>> path;
  const auto visit = [&](Id label) {
    if (!positions_.emplace(label, 0).second) return;
    const auto found = all.find(label);
    if (found == all.end()) damaged("a block", fmt::format("%{}", label));
    path.emplace_back(&found->second, followers(found->second));
  };
  for (visit(first); !path.empty();) {
    std::vector<Id>& left = path.back().second;
    if (left.empty()) {
      blocks.push_back(*path.back().first);
      path.pop_back();
    } else {
      const Id next = left.back();
      left.pop_back();
      visit(next);
    }
  }
  std::reverse(blocks.begin(), blocks.end());
  for (std::size_t i = 0; i < blocks.size(); ++i) positions_[blocks[i].label] = i;
}

// Every word counts as a use. A literal that looks like an id only makes work that is dropped
// later.
void Function::find_kept(const Module& module) {
  std::map<Id, std::pair<const Block*, const Type*>> results;
  for (const Block& block : blocks) {
    for (const Instruction& instruction : block.body) {
      const std::optional<Id> id = instruction.typed_result();
      if (!id) continue;
      const Type& type = module.type(instruction[1]);
      if (instruction.opcode() == spv::OpPhi) phis[*id] = type.scalars;
      // Every lane runs the first block once, and a handle is the same in all.
      if (&block != &blocks[0] && type.kind != Type::Kind::handle) results[*id] = {&block, &type};
    }
  }
  for (const Block& block : blocks) {
    for (const Instruction& instruction : block.body) {
      for (const Word word : instruction.words.subspan(1)) {
        const auto found = results.find(word);
        if (found == results.end() || found->second.first == &block) continue;
        kept[word] = found->second.second->scalars;
      }
    }
  }
}

}  // namespace touchstone::program::spirv
