"""Traces in a golden suite."""

import json
import unittest

from painted import Painted
from workspace import png


class TraceGoldens(Painted):
    def test_a_difference_names_the_call_and_can_be_approved(self):
        self.record("scenes/a.trace", "2", "state")
        rows = [
            [(0, 245, 0, 255) if x + y < 15 else (20, 0, 0, 255) for x in range(32)]
            for y in range(32)
        ]
        self.write("golden/a.png", png(rows))
        self.assertRegex(
            self.touchstone("test", status=1).stdout,
            r'last written by draw \d+ "world / call \d+: glBegin"',
        )
        result = json.loads((self.root / "touchstone-out/software/a.result.json").read_text())
        self.assertIn("glBlendFunc(GL_ONE, GL_ZERO)", result["history"])
        self.touchstone("approve", "a")
        self.assert_shows("golden/a.png", 2)


if __name__ == "__main__":
    unittest.main()
