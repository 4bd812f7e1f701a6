"""Checks that the code which Windows builds has nothing that MSVC is known to reject.

usage: portability.py
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# These are built only on Linux, or have a form for each compiler.
EXEMPT = (
    *("lib/gl/", "lib/launch/", "lib/modules/clock/", "lib/python/", "lib/core/platform/"),
    *("lib/core/hints.hpp", "lib/core/small_vector.hpp", "lib/core/wide.hpp", "lib/core/simd.cpp"),
    "include/touchstone/export.hpp",
)

RULES = {
    r"__attribute__|\b(__)?asm(__)?\b|__builtin_(?!FILE|LINE)": "core/hints.hpp, or standard C++",
    r"__u?int128": "core/wide.hpp",
    r"\bvector_size\b": "core/small_vector.hpp",
    r"\blong\b|\bssize_t\b": "an integer of a stated width",
    r"\bM_(PI|E|SQRT|LN|LOG)\w*": "<numbers>",
    r"\bthread_local std::": "platform::thread_text, or a type with no destructor",
    r"\.wait\((?!lock|\))": "platform::wait_while, for an atomic",
    r"\.native\(\)": "string(), since a path is of wide characters on Windows",
    r"#include <(sys/\w+|unistd|fcntl|dlfcn|link|pthread|sched|spawn|poll|fnmatch|dirent|strings)"
    r"\.h>": "core/platform",
}

LITERAL_OR_COMMENT = re.compile(
    r"""R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|//[^\n]*|/\*.*?\*/""", re.DOTALL
)
LONGEST_LITERAL = 16_380
# The build makes a literal of each of these files.
EMBEDDED = ("lib/harness/report/page/*", "lib/looks/glsl/*")


def faults_in(name: str) -> Iterator[str]:
    text = (ROOT / name).read_text()
    if any(len(found[0].encode()) > LONGEST_LITERAL for found in LITERAL_OR_COMMENT.finditer(text)):
        yield f"{name}: expected literals of at most {LONGEST_LITERAL} bytes"
    code = LITERAL_OR_COMMENT.sub(lambda found: "\n" * found[0].count("\n"), text)
    for pattern, remedy in RULES.items():
        for found in re.finditer(pattern, code):
            line = code.count("\n", 0, found.start()) + 1
            yield f"{name}:{line}: {found[0]} is not portable; use {remedy}"


def names_of(*patterns: str) -> list[str]:
    return sorted(str(file.relative_to(ROOT)) for each in patterns for file in ROOT.glob(each))


def main() -> int:
    sources = names_of("include/**/*.h*", "lib/**/*.[ch]pp")
    faults = [fault for name in sources if not name.startswith(EXEMPT) for fault in faults_in(name)]
    for name in names_of(*EMBEDDED):
        if (ROOT / name).stat().st_size > LONGEST_LITERAL:
            faults.append(f"{name}: expected at most {LONGEST_LITERAL} bytes; split it")
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
