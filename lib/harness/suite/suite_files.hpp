// The scenes and goldens of a suite. find_scenes is public.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "touchstone/suite.hpp"

namespace touchstone {

/// The names of the pictures under `pictures`, goldens or shots, that no file under `scenes` has.
std::vector<std::string> find_orphans(const std::filesystem::path& scenes,
                                      const std::filesystem::path& pictures);

}  // namespace touchstone
