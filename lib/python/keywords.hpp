// Gives a job's arguments the values of Python's keywords.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "jobs/arguments.hpp"

namespace touchstone::python {

/// The words that the command line would have for each option, by its keyword: `no_shaders` for
/// --no-shaders, and `x` for X. A flag's word is True or False.
using Keywords = std::map<std::string, std::vector<std::string>>;

/// Sets the arguments that `declare` declares. Throws Error for a bad value or an unknown keyword.
void read_keywords(const Keywords& keywords, const std::function<void(Arguments&)>& declare);

}  // namespace touchstone::python
