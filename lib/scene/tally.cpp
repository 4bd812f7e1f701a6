#include "scene/tally.hpp"

#include <fmt/core.h>

#include <string_view>

#include "touchstone/error.hpp"

namespace touchstone::pipeline {
namespace {

void check(std::uint64_t total, std::uint64_t most, std::string_view which) {
  if (total <= most) return;
  throw Error(fmt::format("the scene passes the limit `triangles`: expected at most {}{}, found {}",
                          most, which, total));
}

}  // namespace

void Tally::add_drawn(std::uint64_t triangles) { check(drawn_ += triangles, limit_, ""); }

void Tally::add_cast(std::uint64_t triangles) {
  check(cast_ += triangles, limit_, " that cast shadows");
}

void Tally::add_sorted(std::uint64_t triangles) {
  check(sorted_ += triangles, limit_ / 5, " that are sorted (a fifth of it)");
}

}  // namespace touchstone::pipeline
