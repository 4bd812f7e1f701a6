// The driver's commands, as list_commands.py describes them.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <type_traits>
#include <utility>

namespace touchstone::test {

struct Argument {
  std::int64_t integer = 0;  ///< Or an address.
  double real = 0;
};

struct Parameter {
  const char* name;
  const char* type;
  std::span<const unsigned> enums;  ///< Those of its group, if it has one.
};

using Procedure = void (*)();

struct CommandKind {
  const char* name;
  unsigned apis;  ///< A bit for each kind of context, in the order of the driver's own list.
  void (*call)(Procedure, const Argument*);
};

template <typename... Types>
void call_as(Procedure procedure, [[maybe_unused]] const Argument* arguments) {
  [&]<std::size_t... i>(std::index_sequence<i...>) {
    reinterpret_cast<void (*)(Types...)>(procedure)(
        (std::is_integral_v<Types> ? static_cast<Types>(arguments[i].integer)
                                   : static_cast<Types>(arguments[i].real))...);
  }
  (std::index_sequence_for<Types...>());
}

using AddCommand = void(CommandKind, std::initializer_list<Parameter>);

void list_commands(AddCommand* add);
std::span<const unsigned> all_enums();

}  // namespace touchstone::test
