// Functions and statements.
#include "glsl/spirv/emitter.hpp"

namespace touchstone::glsl {

void Emitter::write_function(const Function& function) {
  Words types;
  for (const Parameter& one : function.parameters) {
    types.push_back(code_.pointer(spv::StorageClassFunction, code_.type(one.variable->type)));
  }
  const Words ids =
      code_.start_function(functions_[&function] = code_.new_id(), function.result, types);
  for (std::size_t i = 0; i < types.size(); ++i) {
    const Variable* const variable = function.parameters[i].variable;
    places_[variable] = {variable->type, ids[i]};
  }
  run(*function.body);
  if (function.result.base == Base::none) {
    code_.end_block(spv::OpReturn);
  } else {
    code_.end_block(spv::OpReturnValue, {code_.zero(function.result).id});
  }
  code_.end_function();
}

void Emitter::run(const Statement& statement) {
  if (!code_.in_block()) return;
  switch (statement.kind) {
    case Statement::Kind::block:
      for (const Statement& one : statement.body) run(one);
      return;
    case Statement::Kind::expression:
      if (!statement.expression->pure) value(*statement.expression);
      return;
    case Statement::Kind::branch:
      return branch(statement);
    case Statement::Kind::loop:
    case Statement::Kind::do_loop:
      return loop(statement);
    case Statement::Kind::choice:
      return choose(statement);
    case Statement::Kind::label:
      return;
    case Statement::Kind::break_:
      return code_.end_block(spv::OpBranch, {exits_.back().break_to});
    case Statement::Kind::continue_:
      return code_.end_block(spv::OpBranch, {exits_.back().continue_to});
    case Statement::Kind::return_:
      if (!statement.expression) return code_.end_block(spv::OpReturn);
      return code_.end_block(spv::OpReturnValue, {value(*statement.expression).id});
    case Statement::Kind::discard:
      return code_.end_block(spv::OpKill);
  }
}

/// Goes on in the block `yes`.
void Emitter::start_selection(const Result& test, Id yes, Id no, Id merge) {
  code_.add(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
  code_.end_block(spv::OpBranchConditional, {test.id, yes, no});
  code_.start_block(yes);
}

void Emitter::branch(const Statement& statement) {
  const std::array labels{code_.new_id(), code_.new_id(), code_.new_id()};
  start_selection(value(*statement.expression), labels[0], labels[1], labels[2]);
  for (const std::size_t side : {0, 1}) {
    run(statement.body[side]);
    code_.end_block(spv::OpBranch, {labels[2]});
    code_.start_block(labels[side + 1]);
  }
}

void Emitter::loop(const Statement& statement) {
  const Id header = code_.new_id();
  const Id first = code_.new_id();
  const Exits exits{code_.new_id(), code_.new_id()};
  const auto go_on_if_it_holds = [&](Id next) {
    code_.end_block(spv::OpBranchConditional,
                    {value(*statement.expression).id, next, exits.break_to});
  };
  code_.end_block(spv::OpBranch, {header});
  code_.start_block(header);
  code_.add(spv::OpLoopMerge, {exits.break_to, exits.continue_to, spv::LoopControlMaskNone});
  code_.end_block(spv::OpBranch, {first});
  code_.start_block(first);
  if (statement.kind == Statement::Kind::loop && statement.expression) {
    const Id body = code_.new_id();
    go_on_if_it_holds(body);
    code_.start_block(body);
  }
  exits_.push_back(exits);
  run(statement.body[0]);
  exits_.pop_back();
  code_.end_block(spv::OpBranch, {exits.continue_to});
  code_.start_block(exits.continue_to);
  run(statement.body[1]);
  if (statement.kind == Statement::Kind::do_loop) go_on_if_it_holds(header);
  code_.end_block(spv::OpBranch, {header});
  code_.start_block(exits.break_to);
}

void Emitter::choose(const Statement& statement) {
  const Id merge = code_.new_id();
  Words operands{value(*statement.expression).id, merge};
  Words labels(statement.body.size());  // Labels in a row share a block.
  for (std::size_t i = 0; i < labels.size(); ++i) {
    const Statement& one = statement.body[i];
    if (one.kind != Statement::Kind::label) continue;
    labels[i] = i > 0 && labels[i - 1] != 0 ? labels[i - 1] : code_.new_id();
    if (one.expression) {
      operands.insert(operands.end(), {one.expression->words[0], labels[i]});
    } else {
      operands[1] = labels[i];
    }
  }
  code_.add(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
  code_.end_block(spv::OpSwitch, operands);
  exits_.push_back({merge, exits_.empty() ? 0 : exits_.back().continue_to});
  for (std::size_t i = 0; i < labels.size(); ++i) {
    if (labels[i] != 0 && (i == 0 || labels[i - 1] == 0)) {
      code_.end_block(spv::OpBranch, {labels[i]});
      code_.start_block(labels[i]);
    }
    run(statement.body[i]);
  }
  exits_.pop_back();
  code_.end_block(spv::OpBranch, {merge});
  code_.start_block(merge);
}

}  // namespace touchstone::glsl
