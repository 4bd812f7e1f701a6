#include "gl/context/context.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "gl/entry/tables.hpp"

namespace touchstone::gl {
namespace {

// Every slot is given out while the library loads.
constinit std::size_t slot_count = 0;

const KnownEnum* find_enum(GLenum value) {
  const std::span<const KnownEnum> enums = known_enums();
  const auto found = std::ranges::lower_bound(enums, value, {}, &KnownEnum::value);
  return found != enums.end() && found->value == value ? &*found : nullptr;
}

}  // namespace

StateSet::StateSet() : slots_(slot_count) {}

std::size_t StateSet::next_slot() { return slot_count++; }

Context::Context(Api kind, const Context* sharing)
    : api(kind), shared_(sharing != nullptr ? sharing->shared_ : std::make_shared<StateSet>()) {}

bool Context::has_enum(GLenum value) const {
  const KnownEnum* known = find_enum(value);
  return known != nullptr && (known->apis >> static_cast<int>(api) & 1) != 0;
}

std::string enum_name(GLenum value) {
  constexpr GLenum first_unambiguous = 0x100;
  const KnownEnum* known = value >= first_unambiguous ? find_enum(value) : nullptr;
  return known != nullptr ? known->name : fmt::format("{:#06x}", value);
}

void fail(GLenum code, std::string_view reason) { throw CallError{code, std::string(reason)}; }

void bad_enum(GLenum found) { fail(GL_INVALID_ENUM, "it does not take " + enum_name(found)); }

void unsupported(std::string_view what) { throw std::runtime_error(std::string(what)); }

}  // namespace touchstone::gl
