"""The two drivers, and how a command is run on either."""

import json
import os
import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(ROOT / "build/release/bin/touchstone")
WORK = Path(os.environ.get("TOUCHSTONE_CONFORMANCE", ROOT / "build/conformance"))

Variables = dict[str, str]


@cache
def touchstone() -> Variables:
    printed = subprocess.run([PROGRAM, "run", "--env", "--json"], capture_output=True, check=True)
    return dict(json.loads(printed.stdout)["environment"])


def llvmpipe(level: int | None = None) -> Variables:
    """With a level, it offers no more than that level of ours does."""
    variables = {"LIBGL_ALWAYS_SOFTWARE": "1", "GALLIUM_DRIVER": "llvmpipe"}
    if level is not None:
        version, glsl, year = {1: ("2.1", "120", "2005"), 2: ("3.3COMPAT", "330", "2009")}[level]
        variables["MESA_GL_VERSION_OVERRIDE"] = version
        variables["MESA_GLSL_VERSION_OVERRIDE"] = glsl
        variables["MESA_EXTENSION_MAX_YEAR"] = year
    if level == 2:
        variables["MESA_GLES_VERSION_OVERRIDE"] = "3.0"
    return variables


@dataclass
class Outcome:
    status: int | None  # None if it ran out of time, and negative for a signal.
    output: str

    def last_words(self) -> str:
        return " / ".join(self.output.strip().splitlines()[-2:])[-300:]


def run(
    command: Sequence[str | Path],
    variables: Mapping[str, str] | None = None,
    folder: Path | None = None,
    seconds: float = 120,
) -> Outcome:
    with subprocess.Popen(
        command,
        env={**os.environ, **(variables or {})},
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate(timeout=seconds)[0]
            return Outcome(process.returncode, output.decode(errors="replace"))
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return Outcome(None, process.communicate()[0].decode(errors="replace"))


def check(
    command: Sequence[str | Path],
    variables: Mapping[str, str] | None = None,
    statuses: Sequence[int] = (0,),
) -> Outcome:
    """Runs a command, and raises RuntimeError if it ends with any other status."""
    outcome = run(command, variables)
    if outcome.status not in statuses:
        raise RuntimeError(outcome.last_words() or f"{command[0]} failed, or ran out of time")
    return outcome


@contextmanager
def x_server() -> Iterator[Variables]:
    """Gives the variables that lead to a new server, and to nothing else of the user's."""
    home = WORK / "home"
    home.mkdir(parents=True, exist_ok=True)
    options = ["-displayfd", "1", "-screen", "0", "1920x1200x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(
        ["Xvfb", *options], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        assert server.stdout is not None
        try:
            yield {
                "DISPLAY": ":" + server.stdout.readline().strip(),
                "HOME": str(home),
                "SDL_AUDIODRIVER": "dummy",
                "ALSOFT_DRIVERS": "null",
                "DBUS_SESSION_BUS_ADDRESS": "disabled:",
                "NO_AT_BRIDGE": "1",
                "GTK_A11Y": "none",
            }
        finally:
            server.terminate()


def print_table(heading: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(map(str, row)) + " |")
