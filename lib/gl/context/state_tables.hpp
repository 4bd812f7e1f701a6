// The rows of all chapters together.
#pragma once

#include <unordered_map>
#include <vector>

#include "gl/context/chapter.hpp"

namespace touchstone::gl {

struct StateTables {
  std::unordered_map<GLenum, FlagRow> flags;  ///< A row of several enums is here under each.
  std::unordered_map<GLenum, ValueRow> values;
  std::unordered_map<GLenum, IndexedValueRow> indexed_values;
  std::unordered_map<GLenum, ObjectRow> objects;
  std::vector<GroupRow> groups;
  std::vector<GroupRow> client_groups;
};

const StateTables& state_tables();

/// Sets one of a row's flags, and tells its chapter if that changes it.
void set_flag(Context& c, const FlagRow& row, int index, bool on);

}  // namespace touchstone::gl
