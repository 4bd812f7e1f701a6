"""What the tests of the Python package share."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import touchstone

ROOT = Path(__file__).resolve().parents[2]
SCENES = ROOT / "scenes"
SHIP = SCENES / "assets/ship.glb"
SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])


def python(*words, status=0, **environment):
    """Runs Python with no display, and returns all that it printed."""
    variables = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    done = subprocess.run(
        [sys.executable, "-B", *map(str, words)],
        env=variables | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


def program(*words, status=0):
    return python("-m", "touchstone", *words, status=status)


def pytest_run(*words, status=0):
    return python("-m", "pytest", "-q", "-p", "no:cacheprovider", *words, status=status)


def noise(*shape):
    return np.random.default_rng(7).integers(0, 256, shape, np.uint8)


def covering(size, **keywords):
    """A frame with one draw over all of it, whose texture has a texel for each pixel."""
    keywords = {"primitive": "fan", "uv": SQUARE, "color_mask": "rgba", **keywords}
    return touchstone.Frame(size).draw(SQUARE * size - 0.5, **keywords)
