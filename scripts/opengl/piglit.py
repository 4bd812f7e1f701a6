"""Runs a level of piglit. Its share counts passes among the tests that llvmpipe passes when it is
held to the same level, so a skip is a failure. llvmpipe is asked only about the tests that we do
not pass, and its answers are kept. Exits 1 for a failure that known-failures.txt lacks."""

import argparse
import ast
import gzip
import json
import os
import re
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import drivers
from drivers import WORK, Variables

PIGLIT = next(Path("/usr/lib").glob("*/piglit"))
KNOWN_FAILURES = Path(__file__).with_name("known-failures.txt")
GROUPS = {
    1: r"!opengl [12]\.\d|!opengl es 2\.0|glsl-1\.[12]0|glsl-es-1\.00|(arb|ext)_framebuffer_object"
    r"|arb_occlusion_query|arb_depth_texture",
    2: r"!opengl 3\.\d|!opengl es 3\.0|glsl-1\.[345]0|glsl-3\.30|glsl-es-3\.00"
    r"|arb_uniform_buffer_object|arb_instanced_arrays|arb_sampler_objects|ext_texture_array"
    r"|ext_transform_feedback",
}
CPU_SECONDS = 60


@dataclass
class Test:
    name: str
    command: list[str]
    is_api: bool


@dataclass
class Result:
    verdict: str
    seconds: float
    words: str


def tests_of(level: int) -> list[Test]:
    wanted = re.compile(f"spec@({GROUPS[level]})@")
    tests = {}
    for profile in ("opengl", "shader", "glslparser"):
        with gzip.open(PIGLIT / f"tests/{profile}.xml.gz") as file:
            entries = ElementTree.parse(file).getroot()
        for entry in entries:
            name = entry.attrib["name"]
            if not wanted.match(name):
                continue
            options = {option.attrib["name"]: option.attrib["value"] for option in entry}
            program, *arguments = ast.literal_eval(options["command"])
            if entry.attrib["type"] in ("gl", "gl_builtin", "shader"):
                arguments += ["-auto", "-fbo"]
            if entry.attrib["type"] == "gl_builtin":
                arguments[0] = f"tests/{arguments[0]}"
            command = [str(PIGLIT / "bin" / program), *arguments]
            tests[name] = Test(name.removeprefix("spec@"), command, profile == "opengl")
    return [tests[name] for name in sorted(tests)]


def run_test(test: Test, driver: Variables) -> Result:
    variables = {"PIGLIT_PLATFORM": "surfaceless_egl", "PIGLIT_SOURCE_DIR": str(PIGLIT), **driver}
    start = time.perf_counter()
    limit = ["prlimit", f"--cpu={CPU_SECONDS}:{CPU_SECONDS + 1}", "--core=0"]
    outcome = drivers.run([*limit, *test.command], variables, PIGLIT, 5 * CPU_SECONDS)
    said = re.findall(r'PIGLIT: \{"result": "(\w+)"', outcome.output)
    if outcome.status in (None, -signal.SIGXCPU):
        verdict = "hang"
    elif outcome.status is not None and outcome.status < 0:
        verdict = "crash"
    else:
        verdict = said[-1] if said else "fail"
    lines = [line for line in outcome.output.splitlines() if not line.startswith("PIGLIT:")]
    words = "" if verdict == "pass" else " / ".join(lines[:4])[:400]
    return Result(verdict, time.perf_counter() - start, words)


class Results(dict[str, Result]):
    """Kept in a file, a line for each run of a test, of which the last counts."""

    def __init__(self, name: str) -> None:
        self.file = WORK / f"piglit-{name}.jsonl"
        WORK.mkdir(parents=True, exist_ok=True)
        self.file.touch()
        for line in self.file.read_text().splitlines():
            test, *fields = json.loads(line)
            self[test] = Result(*fields)

    def run(self, tests: list[Test], driver: Variables, jobs: int) -> None:
        with ThreadPoolExecutor(jobs) as pool, self.file.open("a") as file:
            results = pool.map(lambda test: run_test(test, driver), tests)
            for test, result in zip(tests, results, strict=True):
                self[test.name] = result
                print(json.dumps([test.name, *vars(result).values()]), file=file, flush=True)

    def passes(self, test: Test) -> bool:
        return test.name in self and self[test.name].verdict == "pass"

    def seconds_for(self, tests: list[Test]) -> str:
        if any(test.name not in self for test in tests):
            return "not run"
        return f"{sum(self[test.name].seconds for test in tests):.0f}"


def known_failures() -> list[re.Pattern[str]]:
    lines = KNOWN_FAILURES.read_text().splitlines()
    return [re.compile(line.strip()) for line in lines if line.startswith("  ")]


def report(level: int, tests: list[Test], ours: Results, theirs: Results) -> int:
    counted = [test for test in tests if (theirs if test.name in theirs else ours).passes(test)]
    known = known_failures()
    failures = [test.name for test in counted if not ours.passes(test)]
    unknown = [name for name in failures if not any(each.fullmatch(name) for each in known)]
    for name in unknown:
        print(f"{ours[name].verdict}: {name}: {ours[name].words}")

    def share(some: list[Test]) -> str:
        passed = sum(map(ours.passes, some))
        return f"{passed:,} of {len(some):,} ({passed / max(len(some), 1):.1%})"

    # A test that crashes on both drivers has called abort() itself.
    aborted = {name for name, result in theirs.items() if result.verdict == "crash"}
    verdicts = Counter(ours[test.name].verdict for test in tests if test.name not in aborted)
    seconds = [each.seconds_for(counted) for each in (ours, theirs)]
    api = share([test for test in counted if test.is_api])
    drivers.print_table(
        ["Level", "All tests", "API tests", "Crashes", "Hangs", "Seconds", "llvmpipe's"],
        [[level, share(counted), api, verdicts["crash"], verdicts["hang"], *seconds]],
    )
    return 1 if not tests or unknown or verdicts["crash"] or verdicts["hang"] else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--level", type=int, choices=GROUPS, default=1)
    parser.add_argument("--filter", default="", help="only the tests that this pattern is found in")
    parser.add_argument("--failed", action="store_true", help="keep earlier passes")
    parser.add_argument(
        "--part", type=int, nargs=2, default=[1, 1], metavar=("K", "N"), help="the Kth of each N"
    )
    parser.add_argument("--baseline", action="store_true", help="ask llvmpipe about every test")
    parser.add_argument("--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    tests = [test for test in tests_of(options.level) if re.search(options.filter, test.name)]
    tests = tests[options.part[0] - 1 :: options.part[1]]
    ours = Results(f"{options.level}-touchstone")
    due = [test for test in tests if not (options.failed and ours.passes(test))]
    ours.run(due, drivers.touchstone(), options.jobs)
    theirs = Results(f"{options.level}-llvmpipe")
    asked = [test for test in tests if options.baseline or not ours.passes(test)]
    unseen = [test for test in asked if test.name not in theirs]
    theirs.run(unseen, drivers.llvmpipe(options.level), options.jobs)
    return report(options.level, tests, ours, theirs)


if __name__ == "__main__":
    sys.exit(main())
