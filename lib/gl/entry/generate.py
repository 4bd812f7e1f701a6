"""Writes the driver's enums, entry points and tables. lib/gl/README.md says how they are found.

usage: generate.py {enums,entries,unwritten} GL_XML [FOLDER]

`unwritten` prints the commands that a context has and no chapter defines.
"""

import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from registry import APIS, LEGACY_APIS, Command, Parameter, Registry

CHAPTERS = Path(__file__).resolve().parent.parent

DEFINITION = re.compile(
    r"^(\w[\w *]*?[ *])((?:record_)?gl[A-Z]\w*)\(\s*(Context&[^)]*)\)\s*\{", re.M
)
FAMILY_MEMBER = re.compile(r"(\w+?)(?:([1-4])(?:x([2-4]))?)?(?:u?(?:b|s|i|i64)|f|d)v?")
VENDOR = re.compile(r"(ARB|EXT|OES|KHR|NV|APPLE)$")

# The values of gl::EntryKind. The first that matches holds.
KINDS = {
    "attribute": r"(Vertex|Color|SecondaryColor|Normal|(Multi)?TexCoord|VertexAttribI?)P?[1-4].*"
    r"|(FogCoord|Index)(ub|s|i|f|d)v?|EdgeFlagv?",
    "primitive": r"Begin|End|ArrayElement|Rect.*|Eval(Coord|Point).*|CallLists?|Material.*"
    r"|DebugMessageInsert",
    "passing": r"(Multi)?Draw(Arrays|(Range)?Elements).*|(?!Get).*Pointer(EXT)?"
    r"|(En|Dis)able(ClientState|VertexAttribArray)|Bind(Buffer|VertexArray)"
    r"|(Client)?ActiveTexture|MatrixMode|PushMatrix|PixelStore.",
    "reading": r"Get(?!.*TexImage).*|Is.*|Bitmap|(Raster|Window)Pos.*",
    "uniform": r"Uniform(Matrix.*|[1-4]fv?)|(Load|Mult)(Transpose)?Matrix.|LoadIdentity|PopMatrix"
    r"|(Translate|Rotate|Scale).|Ortho|Frustum",
    "changing": r".*",
}

# Commands that take effect at once, even while a display list is compiled. So do all with a result.
IMMEDIATE = re.compile(
    r"gl(Get.*|Gen.*|Delete.*|(New|End)List|(Feedback|Select)Buffer|Flush.*|Finish|ReadPixels"
    r"|.*Pointer(EXT)?|InterleavedArrays|.*Client.*|.*VertexAttribArray|(Lock|Unlock)Arrays.*"
    r"|BindVertexArray|VertexAttribDivisor|PrimitiveRestartIndex|PixelStore.*"
    r"|BindBuffer.*|(Copy)?Buffer(Sub)?Data|BufferStorage|Invalidate.*|TexBuffer"
    r"|Tex.*Multisample|ReleaseShaderCompiler"
    r"|(Attach|Detach|Compile)Shader|Shader(Source|Binary)|(Link|Validate)Program|Bind.*Location.*"
    r"|TransformFeedbackVaryings|.*(Framebuffer|Renderbuffer).*|.*Debug.*|Object.*Label)"
)

NUMBER_TYPES = {
    "GLbyte": "GL_BYTE",
    "GLubyte": "GL_UNSIGNED_BYTE",
    "GLshort": "GL_SHORT",
    "GLushort": "GL_UNSIGNED_SHORT",
    "GLint": "GL_INT",
    "GLuint": "GL_UNSIGNED_INT",
    "GLfloat": "GL_FLOAT",
    "GLdouble": "GL_DOUBLE",
    "GLint64": "GL_INT64_ARB",
    "GLuint64": "GL_UNSIGNED_INT64_ARB",
}


@dataclass(frozen=True)
class Definition:
    """A function that a chapter defines."""

    result: str
    name: str
    parameters: tuple[str, ...]  # After the context.

    @property
    def is_family(self) -> bool:
        return any(re.match(r"const (Numbers|Results)&", p) for p in self.parameters)


def read_definitions() -> dict[str, Definition]:
    found = {}
    for file in sorted(CHAPTERS.rglob("*.cpp")):
        for result, name, parameters in DEFINITION.findall(file.read_text()):
            listed = tuple(" ".join(p.split()) for p in parameters.split(","))
            found[name] = Definition(result.strip(), name, listed[1:])
    return found


class Entries:
    """Which definition serves each command."""

    def __init__(self, registry: Registry) -> None:
        self.registry = registry
        self.definitions = read_definitions()
        # Each name that can be called, and the command whose entry point it leads to.
        self.served = {n: to for n in sorted(registry.commands) if (to := self.resolve(n))}
        self.apis: dict[str, int] = defaultdict(int)
        for name, command in self.served.items():
            self.apis[command] |= registry.apis[name]
        self.served = {name: to for name, to in self.served.items() if self.apis[to]}

    def definition(self, name: str) -> Definition | None:
        if name in self.definitions:
            return self.definitions[name]
        member = FAMILY_MEMBER.fullmatch(name)
        family = self.definitions.get(member[1]) if member else None
        return family if family and family.is_family else None

    def resolve(self, name: str) -> str | None:
        if name not in self.registry.commands:
            return None
        if self.definition(name):
            return name
        if alias := self.registry.commands[name].alias:
            return self.resolve(alias)
        # gl.xml gives no alias where an extension's command differs slightly from the core's.
        if self.registry.apis[name] and VENDOR.search(name):
            return self.resolve(VENDOR.sub("", name))
        return None


def argument(command: Command, parameter: Parameter) -> str:
    return f"from_word<{parameter.type}>(a[{command.parameters.index(parameter)}])"


def named_arguments(command: Command) -> dict[str, str]:
    return {p.name: argument(command, p) for p in command.parameters}


def call(command: Command, definition: Definition) -> tuple[str, str]:
    """What must come first, and the call of `definition` with the words `a`."""
    left = list(command.parameters)
    arguments = ["c"]
    before = ""
    for wanted in definition.parameters:
        if not left:
            sys.exit(f"{definition.name} has more parameters than {command.name}")
        if definition.is_family and wanted.endswith(" count") and left[0].name != "count":
            arguments.append("1")
        elif wanted.startswith("const Results&"):
            out = left.pop(0)
            arguments.append(f"Results{{{argument(command, out)}, {NUMBER_TYPES[out.element]}}}")
        elif wanted.startswith("const Numbers&"):
            before, numbers = numbers_of(command, left)
            arguments.append(numbers)
            left = []
        else:
            arguments.append(argument(command, left.pop(0)))
    if left:
        sys.exit(f"{definition.name} has fewer parameters than {command.name}")
    return before, f"{definition.name}({', '.join(arguments)})"


def numbers_of(command: Command, given: list[Parameter]) -> tuple[str, str]:
    element = given[0].element
    member = FAMILY_MEMBER.fullmatch(command.name)
    assert member
    if not given[0].is_pointer:
        scalars = ", ".join(argument(command, p) for p in given)
        size = member[2] or len(given)
        numbers = f"Numbers{{scalars, {NUMBER_TYPES[element]}, {size}, 1, false}}"
        return f"const {element} scalars[] = {{{scalars}}}; ", numbers
    size = member[2] or 0
    rows = (member[3] or size) if "UniformMatrix" in command.name else 1
    pointer = argument(command, given[0])
    named = named_arguments(command)
    check = f"require_numbers({pointer}, {named.get('count', '1')}); "
    numbers = f"Numbers{{{pointer}, {NUMBER_TYPES[element]}, {size}, {rows}, true}}"
    return "" if "mapsize" in named else check, numbers  # A pixel map may be at a buffer's start.


def image_of(command: Command, pointer: Parameter) -> str | None:
    """The fields of its ImageArgument, if `pointer` is read through the unpack state."""
    named = named_arguments(command)
    if "imageSize" in named:
        fields = {"compressed_bytes": named["imageSize"]}
    elif "mapsize" in named:
        fields = {"compressed_bytes": f"map_bytes({named['mapsize']}, sizeof({pointer.element}))"}
    elif command.name == "glPolygonStipple":
        fields = {"width": "32", "height": "32"}
    elif "width" in named:
        fields = {"dimensions": "3"} if "depth" in named else {}
        fields |= {
            k: named[k] for k in ("width", "height", "depth", "format", "type") if k in named
        }
    else:
        return None
    fields["pixels"] = argument(command, pointer)
    return ", ".join(f".{field} = {value}" for field, value in fields.items())


def pointee(command: Command, pointer: Parameter) -> str:
    named = named_arguments(command)
    if pointer.length in ("COMPSIZE(pname)", "COMPSIZE(buffer)"):
        count = f"parameter_count({named[pointer.length[9:-1]]})"
    elif re.fullmatch(r"\w+(\*\d+)?", pointer.length) and pointer.element != "void":
        count = "*".join(f"std::int64_t{{{named.get(f, f)}}}" for f in pointer.length.split("*"))
    else:
        sys.exit(f"a display list cannot copy {pointer.name}: write record_{command.name}")
    return f"{{{command.parameters.index(pointer)}, {count}, sizeof({pointer.element})}}"


def recording(command: Command, recorder: Definition | None) -> str | None:
    """The body of its function for display lists, if it needs more than record_plain."""
    if recorder:
        before, recorded = call(command, recorder)
        return f"{before}record_replay(c, e, {recorded});"
    pointers = [p for p in command.parameters if p.is_pointer]
    if not pointers:
        return None
    if image := image_of(command, pointers[0]):
        return f"record_image(c, e, a, {command.parameters.index(pointers[0])}, {{{image}}});"
    return f"record_call(c, e, a, {{{', '.join(pointee(command, p) for p in pointers)}}});"


def entry_point(entries: Entries, command: Command) -> list[str]:
    name = command.name
    definition = entries.definition(name)
    assert definition
    before, called = call(command, definition)
    has_result = command.result != "void"
    body = f"return to_word({called});" if has_result else f"{called}; return 0;"
    lines = [f"CallWord run_{name}(Context& c, const CallWord* a) {{ {before}{body} }}"]

    record = "nullptr"
    if entries.apis[name] & LEGACY_APIS and not has_result and not IMMEDIATE.fullmatch(name):
        record = "record_plain"
        if body_for_lists := recording(
            command, entries.definitions.get(f"record_{definition.name}")
        ):
            record = f"list_{name}"
            head = f"void {record}(Context& c, const EntryPoint& e, const CallWord* a)"
            lines.append(f"{head} {{ {body_for_lists} }}")

    kind = next(kind for kind, pattern in KINDS.items() if re.fullmatch(pattern, name[2:]))
    fields = f"run_{name}, {record}, {entries.apis[name]}, {len(command.parameters)}"
    only_copies = kind == "attribute" and name.endswith(("f", "fv"))
    fields += f", EntryKind::{kind}, {str(only_copies).lower()}"
    lines.append(f'constexpr EntryPoint entry_{name}{{"{name}", {fields}}};')

    declared = ", ".join(f"{p.type} p{i}" for i, p in enumerate(command.parameters))
    words = ", ".join(f"to_word(p{i})" for i in range(len(command.parameters))) or "0"
    entered = f"enter(entry_{name}, a)"
    if has_result:
        entered = f"return from_word<{command.result}>({entered})"
    head = f"{command.result} public_{name}({declared})"
    return [*lines, f"{head} {{ const CallWord a[] = {{{words}}}; {entered}; }}"]


def source(includes: list[str], outer: list[str], inner: list[str], tables: list[str]) -> list[str]:
    return [
        *(f'#include "gl/{name}.hpp"' for name in includes),
        "namespace touchstone::gl {",
        *outer,
        "namespace {",
        *inner,
        "}",
        *tables,
        "}",
    ]


def table(row_type: str, name: str, rows: list[str]) -> list[str]:
    head = f"std::span<const {row_type}> {name}() {{ static const {row_type} rows[] = {{"
    return [head, *(f"{{{row}}}," for row in rows), "}; return rows; }"]


def procedure(name: str, function: str) -> str:
    return f'"{name}", reinterpret_cast<Procedure>(&{function})'


def entries_source(entries: Entries) -> list[str]:
    commands = [entries.registry.commands[name] for name in sorted(set(entries.served.values()))]
    declarations = [
        f"{d.result} {d.name}({', '.join(('Context&', *d.parameters))});"
        for _, d in sorted(entries.definitions.items())
    ]
    functions = [line for command in commands for line in entry_point(entries, command)]
    rows = [procedure(name, f"public_{to}") for name, to in entries.served.items()]
    written = table("NamedProcedure", "written_procedures", rows)
    return source(["entry/entry_point", "lists/recording"], declarations, functions, written)


def refusals_source(registry: Registry) -> list[str]:
    names = sorted(registry.commands)
    functions = [f'CallWord refuse_{name}() {{ return refuse("{name}"); }}' for name in names]
    rows = [procedure(name, f"refuse_{name}") for name in names]
    return source(["entry/tables"], [], functions, table("NamedProcedure", "refusals", rows))


def tables_source(registry: Registry) -> list[str]:
    apis: dict[int, int] = defaultdict(int)
    names: dict[int, str] = {}
    for name, text in registry.enums.items():
        # A mask's bit may have the value of an enum that the context lacks.
        is_bit = re.search(r"_BIT(_|$)", name)
        if registry.apis[name] and not is_bit and re.fullmatch(r"0x[0-9A-Fa-f]{1,8}|\d+", text):
            apis[int(text, 0)] |= registry.apis[name]
            names.setdefault(int(text, 0), name)
    enums = [f'{value}U, {apis[value]}, "{names[value]}"' for value in sorted(apis)]
    extensions = [f'"{name}", {mask}' for name, mask in registry.extensions.items()]
    tables = table("KnownEnum", "known_enums", enums)
    return source(["entry/tables"], [], [], tables + table("Extension", "extensions", extensions))


def write(file: Path, lines: list[str]) -> None:
    """Leaves a file alone if it is right, so that it is not compiled again."""
    text = "\n".join(["// Written by lib/gl/entry/generate.py from Khronos's gl.xml.", *lines, ""])
    if not file.exists() or file.read_text() != text:
        file.write_text(text)


def main() -> None:
    job, gl_xml, *folder = sys.argv[1:]
    registry = Registry(Path(gl_xml), CHAPTERS / "extensions.txt")
    if job == "enums":
        macros = [f"#define {name} {value}" for name, value in registry.enums.items()]
        write(Path(*folder, "gl_enums.hpp"), ["#pragma once", *macros])
        return
    entries = Entries(registry)
    if job == "entries":
        write(Path(*folder, "gl_entries.cpp"), entries_source(entries))
        write(Path(*folder, "gl_refusals.cpp"), refusals_source(registry))
        write(Path(*folder, "gl_tables.cpp"), tables_source(registry))
        return
    for name in sorted(registry.commands.keys() - entries.served.keys()):
        having = [api for i, api in enumerate(APIS) if registry.apis[name] >> i & 1]
        if having:
            print(name, *sorted({f"{api.family}-{api.version}" for api in having}))


if __name__ == "__main__":
    main()
