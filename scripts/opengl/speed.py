"""Times the real programs' traces on both drivers in turn: the last frame in a loop, and a whole
process up to its first picture, with no shader cache. The machine should be idle."""

import argparse
import re
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

import catalog
import drivers
from catalog import Program
from drivers import WORK, Variables

ROUNDS = 2
LOOP_SECONDS = 0.4


def seconds(command: Sequence[str | Path], driver: Variables) -> float:
    start = time.perf_counter()
    drivers.check(command, driver)
    return time.perf_counter() - start


def frame_seconds(trace: Path, driver: Variables) -> float:
    """The difference between a long loop and a short one leaves out all but the frame itself."""

    def looped(count: int) -> float:
        outcome = drivers.run(catalog.replay_command(trace, f"--loop={count}"), driver)
        timed = re.search(r"frames in (\S+) secs", outcome.output)
        if timed is None:
            raise RuntimeError(outcome.last_words())
        return float(timed[1])

    short = min(looped(1) for _ in range(ROUNDS))
    more = 20
    while (longer := looped(1 + more)) - short < LOOP_SECONDS:
        more *= 4
    return (min(longer, looped(1 + more)) - short) / more


def time_program(program: Program, trace: Path) -> list[tuple[float, float] | None]:
    """Ours and llvmpipe's, for each of the two ways."""
    ours, theirs = drivers.touchstone(), program.llvmpipe
    first = catalog.picture_calls(program, trace)[0]
    to_picture = catalog.replay_command(trace, f"--snapshot={first}", "--snapshot-prefix=-")
    uncached = {**theirs, "MESA_SHADER_CACHE_DISABLE": "true"}
    starts = [[seconds(to_picture, each) for each in (ours, uncached)] for _ in range(ROUNDS)]
    looping = (frame_seconds(trace, ours), frame_seconds(trace, theirs)) if program.swaps else None
    return [looping, (min(pair[0] for pair in starts), min(pair[1] for pair in starts))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", default="800x600", help="of the programs that can be told one")
    parser.add_argument("--filter", default="", help="only the names that this pattern is found in")
    options = parser.parse_args()
    chosen = [one for one in catalog.programs(options.size) if re.search(options.filter, one.name)]
    with drivers.x_server() as server:
        traces = [catalog.trace_of(one, server, WORK / "traces" / options.size) for one in chosen]
    rows = []
    ratios: list[list[float]] = [[], []]
    for program, trace in zip(chosen, traces, strict=True):
        row = [program.name]
        for pair, column in zip(time_program(program, trace), ratios, strict=True):
            if pair is not None:
                column.append(pair[1] / pair[0])
            row += [f"{pair[0] * 1e3:.2f}", f"{pair[1] * 1e3:.2f}"] if pair else ["", ""]
            row.append(f"{column[-1]:.1f}x" if pair else "")
        rows.append(row)
    frames, starts = (f"{geometric_mean(column):.1f}x" if column else "" for column in ratios)
    rows.append(["Geometric mean", "", "", frames, "", "", starts])
    beside = ["llvmpipe", "Ratio"]
    drivers.print_table(["Program", "A frame, ms", *beside, "First picture, ms", *beside], rows)


if __name__ == "__main__":
    main()
