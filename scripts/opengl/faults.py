"""Makes llvmpipe get one call of a trace wrong, in many ways, and counts how often `verify` fails
the picture and blames that call. pixelmatch and plain thresholds get the same pictures, with
llvmpipe's own correct one as their golden. The pictures stay in build/conformance/faults."""

import argparse
import json
import random
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path

import catalog
import drivers
from drivers import PROGRAM, ROOT, WORK, Variables

PLANT = ROOT / "build/release/lib/libplant_fault.so"
JUDGE = ROOT / "build/release/bin/judge_shots"
FOLDER = WORK / "faults"
PIXELMATCH = ("pixelmatch@7.2.0", "pngjs@7.0.0")

# A fault counts if it moves this many pixels by over this many levels.
PIXELS, LEVELS = 10, 8
TRIES = 3
LEAST_FAILED, LEAST_BLAMED = 0.95, 0.9


@dataclass
class Judged:
    file: Path
    outside: int
    blamed: str
    over: list[int]  # For each number of levels, the pixels that are further from the golden.
    golden: Path

    @property
    def kind(self) -> str:
        return self.file.stem.rpartition("-")[0]

    @property
    def is_blamed(self) -> bool:
        return f"call {self.file.stem.rpartition('-')[2]}:" in self.blamed


@dataclass
class Subject:
    """One frame of one trace."""

    trace: Path
    frame: int

    @property
    def name(self) -> str:
        return f"{self.trace.stem}-{self.frame}"

    @property
    def golden(self) -> Path:
        return FOLDER / self.name / "correct.png"

    @cached_property
    def swaps(self) -> list[int]:
        return [0, *catalog.calls(self.trace, "SwapBuffers")]

    def replay(self, picture: Path, fault: Variables) -> str:
        prefix = picture.parent / "shot-"
        options = [f"--snapshot={self.swaps[self.frame]}", f"--snapshot-prefix={prefix}"]
        variables = {**drivers.llvmpipe(), "LD_PRELOAD": str(PLANT), **fault}
        outcome = drivers.run(catalog.replay_command(self.trace, "--markers", *options), variables)
        for shot in picture.parent.glob("shot-*.png"):
            shot.rename(picture)
            return outcome.output
        raise RuntimeError(f"{self.name} could not be replayed: {outcome.last_words()}")

    def chances(self) -> dict[str, list[int]]:
        """For each kind of fault, the frame's calls that could have it."""
        listing = self.golden.with_name("chances.txt")
        if not listing.exists():
            listing.parent.mkdir(parents=True, exist_ok=True)
            start = {"FAULT_CALL": str(self.swaps[self.frame - 1])}
            listed = self.replay(self.golden, start)
            # Trying each fault and undoing it can move a few pixels, so the golden is drawn afresh.
            self.replay(self.golden, {"FAULT": "none"})
            listing.write_text(listed)
        calls = defaultdict(list)
        for kind, call in re.findall(r"^applies (\S+) (\d+)", listing.read_text(), re.MULTILINE):
            calls[kind].append(int(call))
        return calls

    def shows(self, kind: str, call: int) -> Path | None:
        picture = self.golden.with_name(f"{kind}-{call}.png")
        if not picture.exists():
            self.replay(picture, {"FAULT": kind, "FAULT_CALL": str(call)})
        limits = [f"--threshold={LEVELS}", f"--max-pixels={PIXELS - 1}"]
        compared = drivers.check([PROGRAM, "diff", self.golden, picture, *limits], statuses=(0, 1))
        return picture if compared.status == 1 else None

    def faulty_shots(self, seed: int) -> list[Path]:
        """At most one of each kind, in a call that is chosen at random."""
        shots = []
        for kind, calls in self.chances().items():
            random.Random(f"{seed} {self.name} {kind}").shuffle(calls)
            if shot := next(filter(None, (self.shows(kind, call) for call in calls[:TRIES])), None):
                shots.append(shot)
        return shots

    def judge(self, shots: Sequence[Path]) -> list[Judged]:
        files = [self.golden, *shots]
        command: list[str | Path] = [JUDGE, self.trace, str(self.frame), *files]
        lines = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()
        return [
            Judged(file, **json.loads(line), golden=self.golden)
            for file, line in zip(files, lines, strict=True)
        ]


def failed_by_pixelmatch(shots: Sequence[Judged]) -> int:
    """With its default options, where any pixel that it counts is a failure."""
    folder = FOLDER / "pixelmatch"
    if not (folder / "node_modules").exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, *PIXELMATCH], check=True)
    script = (catalog.INPUTS / "pixelmatch.mjs").read_text()
    files = [file for shot in shots for file in (shot.golden, shot.file)]
    command: list[str | Path] = ["node", "--input-type=module", "--eval", script, *files]
    counts = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout.split()
    return sum(int(count) > 0 for count in counts)


def threshold_rows(faulty: Sequence[Judged], correct: Sequence[Judged]) -> list[list[object]]:
    """The levels and the number of pixels are both chosen with hindsight."""

    def failed(shots: Sequence[Judged], rule: tuple[int, int]) -> int:
        return sum(shot.over[rule[0]] > rule[1] for shot in shots)

    rules = [
        (levels, pixels)
        for levels in range(256)
        for pixels in sorted({0, *(shot.over[levels] for shot in correct)})
    ]
    tried = [(failed(faulty, rule), failed(correct, rule), rule) for rule in rules]
    best = max(tried, key=lambda each: each[0] * len(correct) - each[1] * len(faulty))
    quiet = max(each for each in tried if each[1] == 0)
    return [
        [f"{title}: over {rule[1]} pixels by over {rule[0]} levels", caught, alarms]
        for title, (caught, alarms, rule) in (("Best threshold", best), ("Best quiet one", quiet))
    ]


def counts(shots: Sequence[Judged]) -> list[int]:
    failed = [shot for shot in shots if shot.outside > 0]
    return [len(shots), len(failed), sum(shot.is_blamed for shot in failed)]


def print_results(faulty: Sequence[Judged], correct: Sequence[Judged]) -> None:
    kinds = sorted({shot.kind for shot in faulty})
    rows = [[kind, *counts([shot for shot in faulty if shot.kind == kind])] for kind in kinds]
    heading = ["Fault", "Pictures", "Failed", "Blamed on the right call"]
    drivers.print_table(heading, [*rows, ["All", *counts(faulty)]])
    if not correct:
        return
    print()
    drivers.print_table(
        ["Judge", f"Fails, of {len(faulty)} faulty", f"Of {len(correct)} correct"],
        [
            ["verify", counts(faulty)[1], counts(correct)[1]],
            ["pixelmatch", failed_by_pixelmatch(faulty), failed_by_pixelmatch(correct)],
            *threshold_rows(faulty, correct),
        ],
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("traces", nargs="*", type=Path, help="default: those of `programs`")
    parser.add_argument("--frame", type=int, action="append", help="default: 10; may be repeated")
    parser.add_argument("--seed", type=int, default=0, help="chooses the calls")
    parser.add_argument(
        "--correct",
        type=Path,
        action="append",
        default=[],
        help="a folder of another driver's pictures, as NAME-FRAME.png; may be repeated",
    )
    options = parser.parse_args()
    traces = options.traces or sorted((WORK / "traces/800x600").glob("*.trace"))
    faulty: list[Judged] = []
    correct: list[Judged] = []
    for subject in (Subject(*each) for each in product(traces, options.frame or [10])):
        if subject.frame >= len(subject.swaps):
            continue
        shots = subject.faulty_shots(options.seed)
        others = [folder / f"{subject.name}.png" for folder in options.correct]
        golden, *judged = subject.judge([*shots, *filter(Path.exists, others)])
        if golden.outside > 0:
            print(f"{subject.name} is left out: it fails with no fault", flush=True)
            continue
        for shot in judged[: len(shots)]:
            if not shot.is_blamed:
                print(f"{subject.name}, {shot.file.stem}: {shot.blamed or 'passed'}", flush=True)
        faulty += judged[: len(shots)]
        correct += judged[len(shots) :]
    print_results(faulty, correct)
    total, failed, blamed = counts(faulty)
    return 0 if failed >= LEAST_FAILED * total > 0 and blamed >= LEAST_BLAMED * failed else 1


if __name__ == "__main__":
    sys.exit(main())
