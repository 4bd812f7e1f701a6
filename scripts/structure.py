"""Checks the shape of the whole tree, as docs/reference/architecture.md lays it out.

Each folder of lib/ may include only some of the others, and no two types may share a name in one
namespace: the linker would merge their inline functions without a word.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# What a folder of lib/ may include besides itself, core/ and the public headers: paths under lib/
# that start with one of these.
MAY_INCLUDE: dict[str, tuple[str, ...]] = {
    "core": (),
    "image": (),
    "program": (),
    "compiler": ("glsl/text/", "glsl/refuse.hpp", "program/", "image/"),
    "geometry": ("program/",),
    "looks": ("program/", "compiler/", "image/cache_file.hpp"),
    "software": ("program/",),
    "bounds": ("program/", "software/"),
    "vulkan": ("program/", "image/", "geometry/polygon_clipper.hpp"),
    "launch": (),
    "scene": ("geometry/", "looks/user/surface_functions.hpp"),
    "model": ("scene/",),
    "formats": ("image/", "program/", "model/asset/", "model/script/", "scene/checks.hpp")
    + ("looks/user/surface_functions.hpp",),
    "harness": ("image/pictures/", "image/picture_parts.hpp", "formats/json/")
    + ("formats/content_hash.hpp", "formats/state_fields.hpp"),
    "modules": ("image/pictures/codec.hpp", "formats/gltf/mesh_codecs.hpp")
    + ("compiler/compiler_module.hpp",),
    "glsl": ("program/",),
    "gl": ("geometry/", "software/device_threads", "glsl/", "program/", "image/blocks/"),
    "c": (),
    "jobs": (),
    "python": ("jobs/", "formats/json/", "harness/comparison.hpp"),
    "cli": ("jobs/", "formats/json/json.hpp", "launch/process.hpp"),
}

INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)', re.MULTILINE)
# clang-format leaves these at the start of a line, and all that is inside a type indented.
OPENS = re.compile(r"namespace ?([\w:]*) \{$")
CLOSES = re.compile(r"\} +// namespace")
# It gives no closing comment to a namespace around one line, such as a declaration.
SHORT_NAMESPACE = re.compile(r"^namespace .*\{\n.*\n\}$", re.MULTILINE)
DEFINES = re.compile(
    r"(?:struct|class|union|enum(?: class)?) (?:TOUCHSTONE_API |alignas\(\w+\) |\[\[\w+\]\] )*"
    r"(\w+)(?: final)? [:{]"
)


def sources(folder: str) -> list[Path]:
    return sorted(file.relative_to(ROOT) for file in (ROOT / folder).rglob("*.[ch]pp"))


def stray_includes(file: Path) -> Iterator[str]:
    allowed: tuple[str, ...] = ()
    if file.parts[0] == "lib":
        layer = file.parts[1]
        if layer not in MAY_INCLUDE:
            yield f"{file}: lib/{layer} is not in the table of scripts/structure.py"
            return
        allowed = ("core/", f"{layer}/", *MAY_INCLUDE[layer])
    for name in INCLUDE.findall((ROOT / file).read_text()):
        if ".." in name or ((ROOT / "lib" / name).is_file() and not name.startswith(allowed)):
            yield f"{file}: includes {name}; expected only {', '.join(('touchstone/', *allowed))}"


def linked_types(file: Path) -> Iterator[str]:
    """The full names of the types that `file` defines outside any unnamed namespace."""
    namespaces: list[str] = []
    for line in SHORT_NAMESPACE.sub("", (ROOT / file).read_text()).splitlines():
        if opened := OPENS.match(line):
            namespaces.append(opened[1])
        elif CLOSES.match(line):
            namespaces.pop()
        elif (defined := DEFINES.match(line)) and all(namespaces):
            yield "::".join([*namespaces, defined[1]])


def clashing_types(library: list[Path], tests: list[Path]) -> Iterator[str]:
    """Each folder of tests/ is a program of its own, linked to the library and tests/support."""
    homes = defaultdict(list)
    for file in library + tests:
        for name in linked_types(file):
            homes[name].append(file)
    for name, files in homes.items():
        for one, other in combinations(files, 2):
            programs = {file.parts[1] for file in (one, other) if file in tests} - {"support"}
            if one != other and len(programs) < 2:
                yield f"{other}: {name} is also defined in {one}"


def main() -> int:
    library = sources("include") + sources("lib")
    faults = [fault for file in library for fault in stray_includes(file)]
    faults += clashing_types(library, sources("tests"))
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
