"""Judging the machine's own driver on a trace, and a program's screenshot on its capture."""

import json
import os
import unittest

from painted import PAINTER, Painted
from workspace import PROGRAM, SOURCE, png


def picture(frame, corner=(0, 255, 0), alpha=255, side=32):
    return png(
        [
            [(*(corner if x + y < 15 else (10 * frame, 0, 0)), alpha) for x in range(side)]
            for y in range(side)
        ]
    )


class Judging(Painted):
    def call(self, trace, name):
        """The number of the last call of that name."""
        listed = self.execute(["apitrace", "dump", "--color=never", f"--grep={name}$", trace])
        return int(listed.stdout.strip().splitlines()[-1].split()[0])

    def test_the_driver_is_named_in_every_result(self):
        self.record("scenes/a.trace", "2")
        driver = self.json("verify", "scenes/a.trace", "--report", "a.html")["driver"]
        self.assertIn(f"driver: {driver}\n", self.touchstone("verify", "scenes/a.trace").stdout)
        self.assertIn(f"driver: {driver}\n", self.touchstone("test", "--device", "opengl").stdout)
        self.assertEqual(self.json("test", "--device", "opengl")["driver"], driver)
        out = self.root / "touchstone-out"
        self.assertEqual(json.loads((out / "opengl/a.result.json").read_text())["gpu"], driver)
        for page in (self.root / "a.html", out / "report.html", out / "junit.xml"):
            self.assertIn(driver, page.read_text())

    def test_blame_and_the_report_name_the_calls(self):
        self.record("a.trace", "2", "state")
        begin, clear = self.call("a.trace", "glBegin"), self.call("a.trace", "glClear")
        self.write("dim.png", picture(2, corner=(0, 245, 0)))
        blame = self.json("verify", "a.trace", "dim.png", "--report", "a.html", status=1)["blame"]
        self.assertEqual([each["name"] for each in blame], [f"world / call {begin}: glBegin"])
        page = (self.root / "a.html").read_text()
        self.assertIn(f"{begin} glBegin(GL_TRIANGLES), in world", page)
        self.assertIn("glBlendFunc(GL_ONE, GL_ZERO)", page)
        self.write("stale.png", picture(1))
        blame = self.json("verify", "a.trace", "stale.png", status=1)["blame"]
        self.assertEqual(blame[0]["name"], f"call {clear}: glClear")

    def test_explain_lists_only_the_state_that_bears_on_the_call(self):
        self.record("a.trace", "2", "state")

        def state(x):
            calls = self.json("explain", "a.trace", x, "2")["calls"]
            return [call["text"] for call in calls["state"]]

        self.assertEqual(
            state("2"),
            [
                "glViewport(0, 0, 32, 32)",
                "glEnable(GL_BLEND)",
                "glBlendFunc(GL_ONE, GL_ZERO)",
                "glColor3f(0, 1, 0)",
            ],
        )
        self.assertEqual([text.split("(")[0] for text in state("30")], ["glClearColor"])

    def test_a_screenshot_is_judged_by_the_capture_whatever_its_alpha(self):
        self.touchstone("run", "--frame", "2", "--capture", "a.frame.json", "--", PAINTER, "3")
        self.touchstone("verify", "a.frame.json", self.write("a.png", picture(2, alpha=0)))
        self.touchstone(
            "verify", "a.frame.json", self.write("b.png", picture(3, alpha=0)), status=1
        )

    def test_a_trace_that_is_cut_short_gives_only_the_frames_that_it_has(self):
        self.record("whole.trace", "20")
        self.write("a.trace", (self.root / "whole.trace").read_bytes()[:-200])
        for words in ([], ["--frame", "20"]):
            message = self.touchstone("verify", "a.trace", *words, status=2).stderr
            self.assertIn("a.trace: the trace is cut short", message)
        self.touchstone("verify", "a.trace", "--frame", "2")

    def test_what_is_missing_is_named(self):
        self.record("a.trace", "2")

        def message(*words, status=2, **variables):
            return self.touchstone(*words, status=status, env={**os.environ, **variables}).stderr

        self.assertIn("install apitrace", message("verify", "a.trace", PATH="/nowhere"))
        self.write("small.png", picture(2, side=16))
        self.assertIn("expected 32x32 pixels", message("verify", "a.trace", "small.png"))
        self.write("empty.trace", "")
        self.assertIn("found an empty one", message("verify", "empty.trace"))
        self.write("lfs.trace", "version https://git-lfs.github.com/spec/v1\n")
        self.assertIn("git lfs pull", message("verify", "lfs.trace"))
        nowhere = {"__EGL_VENDOR_LIBRARY_FILENAMES": "none.json"}
        self.assertIn("no headless OpenGL", message("verify", "a.trace", status=77, **nowhere))
        ours = self.json("run", "--env")["environment"]
        self.assertIn("leads to Touchstone", message("verify", "a.trace", status=77, **ours))

    def test_ctest_runs_each_trace(self):
        self.record("traces/menu.trace", "2")
        self.write(
            "CMakeLists.txt",
            f"""
            cmake_minimum_required(VERSION 3.25)
            project(game NONE)
            enable_testing()
            add_executable(touchstone::cli IMPORTED)
            set_target_properties(touchstone::cli PROPERTIES IMPORTED_LOCATION "{PROGRAM}")
            include("{SOURCE}/lib/cmake/golden_tests.cmake")
            touchstone_add_golden_tests(SCENES traces DEVICES opengl)""",
        )
        self.execute([os.environ["CMAKE"], "-S", ".", "-B", "build", "-G", "Ninja"])
        printed = self.execute([os.environ["CTEST"], "--test-dir", "build", "-V"]).stdout
        self.assertRegex(printed, r"(?s)driver: .*golden\.opengl\.menu \.+ +Passed")


if __name__ == "__main__":
    unittest.main()
