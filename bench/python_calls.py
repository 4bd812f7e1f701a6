"""Times the Python package beside the library and the program, on one thread.

usage: PYTHONPATH=build/release/python /usr/bin/python3 bench/python_calls.py
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import touchstone

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = Path(touchstone.__file__).parent / "bin/touchstone"
SHIP = ROOT / "scenes/assets/ship.glb"


def report(name: str, action: Callable[[], object], runs: int = 15) -> None:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    print(f"{name:48} {statistics.median(times) * 1000:9.3f} ms")


def run(*words: object) -> str:
    return subprocess.run(list(map(str, words)), check=True, capture_output=True, text=True).stdout


def time_model(width: int, height: int, output: Path) -> None:
    size, label = (width, height), f"{width}x{height}"
    words = SHIP, "--size", label, "--threads", 1
    alone = json.loads(run(PROGRAM, "bench", *words, "--json"))["median_ms"]
    print(f"{label + ': C++, loaded, on a kept device':48} {alone:9.3f} ms")
    device, loaded = touchstone.Device(threads=1), touchstone.load(SHIP, size=size)
    report(f"{label}: device.render(loaded)", lambda: device.render(loaded))
    report(f"{label}: render(loaded)", lambda: touchstone.render(loaded, threads=1))
    report(f"{label}: render(path)", lambda: touchstone.render(SHIP, size=size, threads=1))
    report(f"{label}: the program, to a PNG", lambda: run(PROGRAM, "render", *words, "-o", output))
    one, other = device.render(loaded), device.render(loaded)
    report(f"{label}: diff of two renders", lambda: touchstone.diff(one, other))


def time_frame(draws: int, triangles: int) -> None:
    random = np.random.default_rng(1)
    centers = np.repeat(random.uniform(0, 1000, (triangles, 2)), 3, axis=0)
    positions = (centers + random.uniform(0, 4, centers.shape)).astype(np.float32)
    colors = random.integers(0, 256, (len(positions), 4), np.uint8)

    def build() -> touchstone.Frame:
        frame = touchstone.Frame((1024, 1024))
        for _ in range(draws):
            frame.draw(positions, colors=colors, blend="alpha")
        return frame

    frame, label = build(), f"{draws:,} x {triangles:,} triangles"
    report(f"{label}: building", build, 3)
    report(f"{label}: load(frame)", lambda: touchstone.load(frame), 3)
    report(f"{label}: render(frame)", lambda: touchstone.render(frame, threads=1), 3)


def main() -> None:
    for code in "pass", "import touchstone", "import numpy", "from touchstone import render":
        report(f"python -c '{code}'", partial(run, sys.executable, "-c", code), 5)
    with tempfile.TemporaryDirectory() as folder:
        for size in (64, 64), (3840, 2160):
            time_model(*size, Path(folder, "a.png"))
    time_frame(1, 1_000_000)
    time_frame(10_000, 2)


if __name__ == "__main__":
    main()
