// Modules: parts that would slow every start, and so are loaded when they are first needed.
#pragma once

#include <string_view>

namespace touchstone {

struct ModuleName {
  std::string_view name;    ///< As given to touchstone_add_module.
  std::string_view option;  ///< The CMake switch that builds it.
  bool built;
};

/// What the module's `touchstone_module` function returns. The module stays loaded. Throws Error,
/// naming the switch or the places tried, if it is not there.
const void* load_module(const ModuleName& module);

}  // namespace touchstone
