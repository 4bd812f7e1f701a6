// The optimizations that need the whole Code. None changes a bit of its outputs.
#pragma once

#include <vector>

#include "program/operations.hpp"

namespace touchstone::program {

/// Drops the carries that never change, folds what that uncovers, and drops all that no output
/// needs.
Code simplify(const Code& code);

/// Joins operations into fewer steps, which round as often.
Code fuse(Code code);

/// For each value, whether it depends only on constants and uniforms.
std::vector<bool> find_shared(const Code& code);

/// For each value, an earlier mask such that the value matters to no output if that mask is empty
/// in every lane of a block. It is `all_lanes` where there is none.
std::vector<Value> find_guards(const Code& code);

}  // namespace touchstone::program
