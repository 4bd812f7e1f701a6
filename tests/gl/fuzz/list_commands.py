"""Describes every command of the driver to random_calls.cpp.

usage: list_commands.py GL_XML EXTENSIONS_TXT OUT
"""

import sys
from collections import defaultdict
from pathlib import Path

from registry import Command, Parameter, Registry

SCALARS = {"GLfloat": "float", "GLclampf": "float", "GLdouble": "double", "GLclampd": "double"}


def passed_as(parameter: Parameter) -> str:
    """An integer of any width is passed in a whole register or slot of the stack."""
    return SCALARS.get(parameter.type, "std::int64_t")


def describe(command: Command, apis: int, groups: set[str]) -> str:
    types = ", ".join(map(passed_as, command.parameters))
    parameters = ", ".join(
        f'{{"{p.name}", "{p.type}", {"group_" + p.group if p.group in groups else "{}"}}}'
        for p in command.parameters
    )
    return f'add({{"{command.name}", {apis}, call_as<{types}>}}, {{{parameters}}});'


def main() -> None:
    gl_xml, extensions, out = map(Path, sys.argv[1:])
    registry = Registry(gl_xml, extensions)
    groups = defaultdict(list)
    for name, value in registry.enums.items():
        if registry.apis[name] and not value.endswith("ull"):
            for group in [*filter(None, registry.enum_groups[name]), "all"]:
                groups[group].append(value)
    lines = ['#include "gl/fuzz/commands.hpp"', "namespace touchstone::test {"]
    for group, values in groups.items():
        lines.append(f"[[maybe_unused]] constexpr unsigned group_{group}[]{{{', '.join(values)}}};")
    lines.append("std::span<const unsigned> all_enums() { return group_all; }")
    lines.append("void list_commands(AddCommand* add) {")
    for name, command in registry.commands.items():
        if registry.apis[name] and not command.alias:
            lines.append(describe(command, registry.apis[name], set(groups)))
    out.write_text("\n".join([*lines, "}}", ""]))


if __name__ == "__main__":
    main()
