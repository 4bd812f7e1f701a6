"""apitrace files as the input of each command."""

import os
import unittest

from painted import Painted
from workspace import frame


class Traces(Painted):
    def test_give_any_frame_and_by_default_the_last(self):
        self.record("-a b.trace", "4")
        self.touchstone("render", "./-a b.trace", "-o", "a.png")
        self.assert_shows("a.png", 4)
        self.touchstone("capture", "./-a b.trace", "--frame", "2", "-o", "a.frame.json")
        self.touchstone("render", "a.frame.json", "-o", "a.png")
        self.assert_shows("a.png", 2)
        result = self.touchstone("render", "./-a b.trace", "--frame", "5", "-o", "a.png", status=2)
        self.assertIn("expected at least 5 swaps, found 4", result.stderr)

    def test_give_the_last_read_back_if_they_never_swap(self):
        self.record("a.TRACE", "3", "read")
        self.touchstone("render", "a.TRACE", "-o", "a.png")
        self.assert_shows("a.png", 3)

    def test_name_draws_by_their_calls(self):
        self.record("a.trace", "2")
        listed = self.execute(["apitrace", "dump", "--color=never", "--grep=glBegin", "a.trace"])
        call = listed.stdout.splitlines()[-1].split()[0]
        explained = self.touchstone("explain", "a.trace", "2", "2").stdout
        self.assertIn(f"call {call}: glBegin", explained)

    def test_are_scenes_like_any_other(self):
        self.record("scenes/a.trace", "2")
        self.touchstone("test", status=1)
        self.touchstone("approve", "a")
        self.assert_shows("golden/a.png", 2)
        self.touchstone("test", "--name", "a")

    def test_judge_the_machines_own_driver(self):
        self.record("scenes/a.trace", "3")
        self.record("scenes/b.trace", "2", "read")
        self.write("scenes/c.frame.json", frame())
        verdict = self.json("verify", "scenes/a.trace", "--frame", "2")
        self.assertTrue(verdict["passed"])
        cases = self.json("test", "--device", "opengl")["cases"]
        found = [(case["name"], case["status"], case["gpu"]) for case in cases]
        self.assertEqual(found, [(name, "passed", verdict["driver"]) for name in "ab"])

        self.touchstone("render", "scenes/a.trace", "--frame", "2", "-o", "earlier.png")
        blamed = self.json("verify", "scenes/a.trace", "earlier.png", status=1)["blame"]
        self.assertEqual(blamed[0]["kind"], "clear")
        self.touchstone("verify", "scenes/c.frame.json", status=2)
        nowhere = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}
        self.touchstone("test", "--device", "opengl", status=77, env=nowhere)

    def test_judge_the_framebuffer_that_was_read_back(self):
        self.record("a.trace", "2", "read", "aside")
        self.assertTrue(self.json("verify", "a.trace")["passed"])

    def test_that_are_damaged_or_missing_are_named(self):
        self.write("bad.trace", "not a trace")
        for name in ["bad.trace", "none.trace"]:
            self.assertIn(name, self.touchstone("render", name, "-o", "a.png", status=2).stderr)
        self.assertNotIn("a.png", self.files())


if __name__ == "__main__":
    unittest.main()
