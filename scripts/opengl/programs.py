"""Runs each real program live and from its trace, and compares the trace's picture with llvmpipe's.
The pictures stay in build/conformance/pictures, to be looked at."""

import argparse
import json
import re
import sys
from pathlib import Path

import catalog
import drivers
from catalog import Program
from drivers import PROGRAM, WORK, Variables

PICTURES = WORK / "pictures"
THRESHOLD = 24
MOST_DIFFERING = 0.01
# In these, llvmpipe approximates mip levels or blurs text with its anisotropic filter.
ALLOWANCES = {"glmark2-terrain": 0.04, "neverball": 0.03}


def run_live(program: Program, server: Variables, picture: Path) -> str:
    """Returns what went wrong, if anything."""
    catalog.build(program)
    picture.unlink(missing_ok=True)
    command = [PROGRAM, "run", *program.frame_option, "-o", str(picture), "--", *program.command]
    outcome = drivers.run(command, server, catalog.clean_home(server))
    return "" if outcome.status == 0 else outcome.last_words() or "it ran out of time"


def render(source: Path, picture: Path, *options: str) -> bytes:
    drivers.check([PROGRAM, "render", source, "-o", picture, *options])
    return picture.read_bytes()


def differing_share(program: Program, trace: Path, ours: Path) -> float:
    theirs = PICTURES / f"{program.name}-llvmpipe.png"
    if not theirs.exists():
        call = catalog.picture_calls(program, trace)[-1]
        options = [f"--snapshot={call}", f"--snapshot-prefix={PICTURES}/shot-"]
        drivers.run(catalog.replay_command(trace, *options), program.llvmpipe)
        next(PICTURES.glob("shot-*.png")).rename(theirs)
    compared = drivers.run([PROGRAM, "diff", theirs, ours, f"--threshold={THRESHOLD}", "--json"])
    difference = json.loads(compared.output)
    width, height = difference["expected_size"]
    return 1 if difference["mismatch"] else float(difference["differing"] / (width * height))


def keeps_its_bytes(trace: Path, picture: bytes) -> bool:
    """On every SIMD target, on 1 and 7 threads, and through a captured frame."""
    scratch = WORK / "scratch"
    targets = json.loads(drivers.run([PROGRAM, "devices", "--json"]).output)["simd"]
    ways = [f"--simd={target}" for target in targets[1:]] + ["--threads=1", "--threads=7"]
    frame = scratch / f"{trace.stem}.frame.json"
    drivers.check([PROGRAM, "capture", trace, "-o", frame])
    others = [render(trace, scratch / "again.png", way) for way in ways]
    return all(other == picture for other in [*others, render(frame, scratch / "again.png")])


def try_program(program: Program, server: Variables, thorough: bool) -> tuple[list[str], bool]:
    live = [PICTURES / f"{program.name}-live-{number}.png" for number in (1, 2)]
    fault = run_live(program, server, live[0]) or (thorough and run_live(program, server, live[1]))
    repeats = thorough and not fault and live[0].read_bytes() == live[1].read_bytes()
    row = [program.name, fault or "Runs", "Yes" if repeats else "No" if thorough else ""]
    try:
        trace = catalog.trace_of(program, server, WORK / "traces/800x600")
        picture = PICTURES / f"{program.name}.png"
        drawn = render(trace, picture)
        share = differing_share(program, trace, picture)
        same = not thorough or keeps_its_bytes(trace, drawn)
    except RuntimeError as error:
        return [*row, str(error), ""], False
    row += [f"{share:.2%}", "" if not thorough else "Yes" if same else "No"]
    is_close = share < ALLOWANCES.get(program.name, MOST_DIFFERING)
    return row, not fault and (repeats or not thorough) and same and is_close


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--filter", default="", help="only the names that this pattern is found in")
    parser.add_argument("--quick", action="store_true", help="leave out the checks that repeat")
    options = parser.parse_args()
    PICTURES.mkdir(parents=True, exist_ok=True)
    chosen = [each for each in catalog.programs() if re.search(options.filter, each.name)]
    with drivers.x_server() as server:
        tried = [try_program(program, server, not options.quick) for program in chosen]
    heading = ["Program", "Live", "Repeats", f"Pixels off by over {THRESHOLD}", "Same bytes"]
    drivers.print_table(heading, [row for row, _ in tried])
    return 0 if tried and all(passed for _, passed in tried) else 1


if __name__ == "__main__":
    sys.exit(main())
