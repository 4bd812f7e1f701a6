"""Judges real drivers' pictures of real programs with `touchstone verify`, three frames of each.

It keeps the pictures of this machine's driver in build/conformance/shots/DRIVER, and judges those
of every folder there. So for another driver, run it again with the variables that choose that one,
or bring a folder from a machine that has the same traces."""

import argparse
import json
import math
import re
import statistics
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import catalog
import drivers
from catalog import HACK_PAGES, Program
from drivers import PROGRAM, WORK

SHOTS = WORK / "shots"
SIZE = "800x600"
HACK_SIZE = "400x300"
HACKS_IN_A_SET = 30
SETS = ("tuning", "held-out", "more-tuning", "reserve", "second-level")

Verdict = dict[str, Any]


@dataclass
class Subject:
    program: Program
    size: str

    @property
    def trace(self) -> Path:
        return WORK / "traces" / self.size / f"{self.program.name}.trace"

    @property
    def frames(self) -> list[int]:
        """0 stands for the last read-back."""
        return sorted({math.ceil(self.program.swaps * third / 3) for third in (1, 2, 3)})

    def shot(self, driver: str, frame: int) -> Path:
        return SHOTS / driver / f"{self.program.name}-{frame}.png"


def can_be_recorded(hack: str) -> bool:
    """Some wait for a helper that loads the user's pictures."""
    return "<xscreensaver-image" not in (HACK_PAGES / f"{hack}.xml").read_text(errors="replace")


def subjects(name: str) -> list[Subject]:
    """The programs take turns between the first two sets, and the other hacks between three.
    The reserve has the hacks that those have no room for."""
    if name == "second-level":
        return [Subject(each, SIZE) for each in catalog.second_level(SIZE)]
    turn = SETS.index(name)
    programs = catalog.first_level(SIZE)
    # The published sets were dealt without sonar.
    left_out = {"sonar", *(each.name for each in programs)}
    hacks = [each.name for each in catalog.all_hacks() if each.name not in left_out]
    turns = [[each for each in hacks[first::3] if can_be_recorded(each)] for first in range(3)]
    left_over = sorted(each for some in turns for each in some[HACKS_IN_A_SET:])
    hacks = left_over if name == "reserve" else turns[turn][:HACKS_IN_A_SET]
    return [
        *(Subject(each, SIZE) for each in (programs[turn::2] if turn < 2 else [])),
        *(Subject(catalog.hack(each, HACK_SIZE), HACK_SIZE) for each in hacks),
    ]


def take_shots(subject: Subject, driver: str) -> None:
    if all(subject.shot(driver, frame).exists() for frame in subject.frames):
        return
    calls = catalog.picture_calls(subject.program, subject.trace)
    wanted = {frame: calls[frame - 1] for frame in subject.frames}
    (SHOTS / driver).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=SHOTS / driver) as folder:
        options = ["--snapshot=" + ",".join(map(str, wanted.values())), f"-s{folder}/"]
        outcome = drivers.run(catalog.replay_command(subject.trace, *options))
        for frame, call in wanted.items():
            picture = Path(folder) / f"{call:010}.png"
            if not picture.exists():
                print(f"{driver} cannot replay {subject.trace.name}: {outcome.last_words()}")
                return
            picture.rename(subject.shot(driver, frame))


def judge(subject: Subject, frame: int) -> dict[str, Verdict]:
    """For each driver that has a picture. The trace is replayed once for them all."""
    verdicts = {}
    with TemporaryDirectory() as folder:
        captured = Path(folder) / "captured.frame.json"
        options = ["--frame", str(frame)] if frame else []
        drivers.check([PROGRAM, "capture", subject.trace, *options, "-o", captured])
        for driver in sorted(each.name for each in SHOTS.iterdir()):
            if (shot := subject.shot(driver, frame)).exists():
                command: list[str | Path] = [PROGRAM, "verify", captured, shot, "--json"]
                verdicts[driver] = json.loads(drivers.check(command, statuses=(0, 1)).output)
    return verdicts


def summary(driver: str, verdicts: list[Verdict]) -> list[object]:
    passed = sum(each["passed"] for each in verdicts)
    return [
        driver,
        len(verdicts),
        f"{passed} ({passed / len(verdicts):.0%})",
        sum(each["outside"] > 0 for each in verdicts),
        sum(each["outside"] for each in verdicts),
        f"{statistics.median(each['unproven'] for each in verdicts):.2%}",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", choices=SETS, default="held-out", help="which programs")
    parser.add_argument("--filter", default="", help="only the names that this pattern is found in")
    parser.add_argument("--driver", default="system", help="the name for this machine's driver")
    parser.add_argument("--shots-only", action="store_true", help="judge nothing")
    options = parser.parse_args()
    chosen = [
        each for each in subjects(options.set) if re.search(options.filter, each.program.name)
    ]
    if not all(each.trace.exists() for each in chosen):
        with drivers.x_server() as server:
            for each in chosen:
                catalog.trace_of(each.program, server, each.trace.parent)
    by_driver = defaultdict(list)
    for each in chosen:
        take_shots(each, options.driver)
        for frame in [] if options.shots_only else each.frames:
            for driver, verdict in judge(each, frame).items():
                by_driver[driver].append(verdict)
                if not verdict["passed"]:
                    found = f"{verdict['outside']} outside, {verdict['unproven']:.1%} unproven"
                    print(f"{each.shot(driver, frame)}: {found}", flush=True)
    if options.shots_only:
        return 0
    if not by_driver:
        sys.exit("no picture was judged")
    heading = ["Driver", "Frames", "Passed", "With a pixel outside", "Pixels outside"]
    rows = [summary(*each) for each in by_driver.items()]
    drivers.print_table([*heading, "Median unproven"], rows)
    return int(any(verdict["outside"] for each in by_driver.values() for verdict in each))


if __name__ == "__main__":
    sys.exit(main())
