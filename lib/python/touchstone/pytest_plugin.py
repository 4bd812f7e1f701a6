"""The fixture `golden`. pytest loads this by itself wherever the package is installed."""

from __future__ import annotations

import ast
import functools
import hashlib
import json
import os
import re
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import pytest

if TYPE_CHECKING:  # A run that asks for no golden imports neither numpy nor the library.
    from _pytest.terminal import TerminalReporter

    from ._arrays import FileName, Picture
    from ._options import ToleranceOptions
    from ._rendering import Source

_PROPERTY = "touchstone_golden"
_LONGEST_PART = 100  # Bytes of a file's name, which leaves room for its endings.


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("touchstone_golden", "The folder of goldens", default="golden")
    parser.addini("touchstone_out", "The folder of results", default="touchstone-out")


def _folder(config: pytest.Config, setting: str) -> Path:
    """Short, where that lets a failure's `touchstone approve` be pasted where pytest was run."""
    folder = Path(config.rootpath, config.getini(setting))
    start = config.invocation_params.dir
    is_near = Path.cwd() == start and folder.is_relative_to(start)
    return folder.relative_to(start) if is_near else folder


def _file_part(name: str) -> str:
    """A name that every file system takes, and keeps apart from every other test's."""
    safe = re.sub(r"[^\w.,=+\[\]-]", "_", name).encode()[:_LONGEST_PART].decode(errors="ignore")
    parameters = name.partition("[")[2]
    if safe == name and parameters == parameters.lower():
        return name
    return f"{safe}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:8]}"


@functools.cache
def _imported_names(file: str) -> set[str]:
    """Each part of each name in the file's import statements."""
    try:
        nodes = list(ast.walk(ast.parse(Path(file).read_bytes())))
    except (OSError, SyntaxError, ValueError):  # A test's file need not be Python.
        return set()
    names = [node.name for node in nodes if isinstance(node, ast.alias)]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    return {part for name in names for part in name.split(".")}


@functools.cache
def _with_imported_tests(file: str, tests: frozenset[str]) -> list[str]:
    """`file`, and those of the `tests` that it imports, directly or through one another."""
    found = [file]
    for each in found:
        names = _imported_names(each)
        found += [test for test in tests.difference(found) if Path(test).stem in names]
    return found


def _check_options(names: Iterable[str]) -> None:
    """The library would offer `golden` and `out` too, which only the configuration sets."""
    from ._errors import Error
    from ._options import InputOptions, ToleranceOptions

    for name in names:
        if name in InputOptions.__annotations__:
            raise Error(f"{name}: give this to touchstone.load, and what that returns to golden")
        if name not in ToleranceOptions.__annotations__:
            valid = ", ".join(ToleranceOptions.__annotations__)
            raise Error(f'unknown option "{name}": valid are {valid}')


class Golden:
    """Compares pictures with their goldens, and leaves results for the program to approve."""

    def __init__(self, test: pytest.Item) -> None:
        self._test = test
        self._unnamed = 0

    def __call__(
        self,
        picture: Picture | Source,
        name: FileName | None = None,
        **options: Unpack[ToleranceOptions],
    ) -> None:
        """Fails the test unless `picture` equals golden/NAME.png.

        Given a source in place of an array, it draws that, and a failure names the draw at fault.
        The name is by default FILE/CLASS/TEST; a test's second picture adds -2, and so on.
        """
        __tracebackhide__ = True
        import numpy as np

        from . import _arrays, _native, _options, _rendering
        from ._frames import Frame

        _check_options(options)
        loaded = None
        if not isinstance(picture, np.ndarray):
            if not isinstance(picture, str | os.PathLike | Mapping | Frame | _rendering.Input):
                expected = "a numpy array of uint8, or what touchstone.render takes"
                raise _arrays.refusal("picture", expected, picture)
            source = _rendering.load(picture)
            picture, loaded = _rendering.render(source), source._loaded
        case = _arrays.file_name("name", self._next_name() if name is None else name)
        config = self._test.config
        folders = {key: _folder(config, f"touchstone_{key}") for key in ("golden", "out")}
        answer = _native.check_golden(
            case,
            _arrays.to_image("picture", picture),
            loaded,
            self._scripts(),
            *_options.masks_and_keywords({**options, **folders}),
        )
        # xdist can send a plain str, and neither a path nor numpy's str.
        self._test.user_properties.append((_PROPERTY, case.decode(errors="replace")))
        if json.loads(answer.json)["status"] != "passed":
            raise AssertionError(answer.text)

    def _next_name(self) -> str:
        file, root = self._test.path, self._test.config.rootpath
        if not file.is_relative_to(root):  # As under `-c ci/pytest.ini`: start above its package.
            root = next(each for each in file.parents if not (each / "__init__.py").exists())
        module = file.relative_to(root)
        classes = [node.name for node in self._test.listchain() if isinstance(node, pytest.Class)]
        parts = [*module.with_suffix("").parts, *classes, _file_part(self._test.name)]
        self._unnamed += 1
        return "/".join(parts) + (f"-{self._unnamed}" if self._unnamed > 1 else "")

    def _scripts(self) -> list[bytes]:
        """The test's file and the project's own modules. A result is stale once one changes.

        pytest imports every file of tests, so those count only where this one imports them.
        """
        config = self._test.config
        if _SCRIPTS not in config.stash or config.stash[_SCRIPTS][0] != len(sys.modules):
            tests = frozenset(str(test.path) for test in self._test.session.items)
            modules = [getattr(module, "__dict__", {}) for module in list(sys.modules.values())]
            files = {str(module.get("__file__")) for module in modules} - tests
            root, installed = os.path.join(config.rootpath, ""), ("site-packages", "dist-packages")
            scripts = [
                os.fsencode(file)
                for file in files
                if file.startswith(root) and not any(folder in file for folder in installed)
            ]
            config.stash[_SCRIPTS] = len(sys.modules), tests, scripts
        _, tests, scripts = config.stash[_SCRIPTS]
        return [*map(os.fsencode, _with_imported_tests(str(self._test.path), tests)), *scripts]


# How many modules there were, the files of tests, and the project's other modules.
_SCRIPTS = pytest.StashKey[tuple[int, frozenset[str], list[bytes]]]()


@pytest.fixture
def golden(request: pytest.FixtureRequest) -> Golden:
    """golden(picture, name=None, threshold=0, max_pixels=0, ignore=..., ignore_mask=...)"""
    return Golden(request.node)


def pytest_terminal_summary(terminalreporter: TerminalReporter, config: pytest.Config) -> None:
    """Writes the report, if any test compared a picture: in this process, or in xdist's."""
    reports = (report for group in terminalreporter.stats.values() for report in group)
    if not any(_PROPERTY in dict(getattr(each, "user_properties", ())) for each in reports):
        return
    from . import _errors, _native

    try:
        outcome = str(_native.report(os.fsencode(_folder(config, "touchstone_out"))))
    except _errors.Error as error:
        outcome = f"not written: {error}"
    terminalreporter.write_line(f"touchstone report: {outcome}")
