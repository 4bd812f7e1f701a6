// The tables that generate.py makes from gl.xml.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace touchstone::gl {

/// A bit for each Api.
using ApiSet = std::uint8_t;
/// Any argument or result.
using CallWord = std::uint64_t;
using Procedure = void (*)();

struct NamedProcedure {
  const char* name;
  Procedure procedure;
};

struct KnownEnum {
  unsigned value;
  ApiSet apis;
  const char* name;
};

struct Extension {
  const char* name;
  ApiSet apis;
};

// Each is sorted by its first member.
std::span<const NamedProcedure> written_procedures();
/// For every command of gl.xml, a function that calls `refuse`.
std::span<const NamedProcedure> refusals();
std::span<const KnownEnum> known_enums();
std::span<const Extension> extensions();

/// Reports the command as unsupported, and returns 0.
CallWord refuse(const char* name);

/// What a program calls for an OpenGL command. Null if gl.xml has none of that name.
Procedure find_procedure(std::string_view name);

}  // namespace touchstone::gl
