"""A workspace in which the painter runs."""

import os

from workspace import Workspace, png

PAINTER = os.environ["PAINTER"]


class Painted(Workspace):
    def assert_shows(self, picture, frame):
        rows = [
            [(0, 255, 0, 255) if x + y < 15 else (10 * frame, 0, 0, 255) for x in range(32)]
            for y in range(32)
        ]
        self.touchstone("diff", self.write("expected.png", png(rows)), picture)

    def record(self, name, *words):
        (self.root / name).parent.mkdir(exist_ok=True)
        self.execute(["apitrace", "trace", "-a", "egl", "-o", name, PAINTER, *words])
