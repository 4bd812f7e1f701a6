"""touchstone_add_golden_tests, in a project of its own, and the review loop around it."""

import json
import os
import shutil
import unittest

from workspace import ODD_NAMES, PROGRAM, SOURCE, Workspace, frame


class Helper(Workspace):
    def configure(self, calls):
        self.write("my game/CMakeLists.txt", f"""
            cmake_minimum_required(VERSION 3.25)
            project(game NONE)
            enable_testing()
            add_executable(touchstone::cli IMPORTED)
            set_target_properties(touchstone::cli PROPERTIES IMPORTED_LOCATION "{PROGRAM}")
            include("{SOURCE}/lib/cmake/golden_tests.cmake")
            {calls}""")
        self.execute([os.environ["CMAKE"], "-S", "my game", "-B", "build", "-G", "Ninja"])

    def ctest(self, *words, status=0):
        command = [os.environ["CTEST"], "--test-dir", "build", "-j8", "--output-on-failure", *words]
        return self.execute(command, status).stdout

    def listed(self):
        return [test["name"] for test in json.loads(self.ctest("--show-only=json-v1"))["tests"]]

    def test_a_failing_run_is_copied_reported_approved_and_then_passes(self):
        self.configure("touchstone_add_golden_tests(SCENES scenes GOLDEN golden)")
        names = ["a/same", "b/same", *ODD_NAMES]
        for index, name in enumerate(names):
            self.write(f"my game/scenes/{name}.frame.json", frame(f"#00000{index}"))
        self.assertCountEqual(self.listed(), [f"golden.software.{name}" for name in names])
        self.assertIn("7 tests failed out of 7", self.ctest(status=8))

        shutil.move(self.root / "build/touchstone-out", self.root / "download")
        self.assertEqual(self.json("report", "download")["counts"]["failed"], 7)
        self.touchstone("approve", "--all", "--out", "download", "--golden", "my game/golden")
        self.assertIn("0 tests failed out of 7", self.ctest())

    def test_two_suites_may_use_one_name(self):
        self.configure("""touchstone_add_golden_tests(SCENES one GOLDEN golden-one)
                          touchstone_add_golden_tests(SCENES two GOLDEN golden-two)""")
        self.write("my game/one/a.frame.json", frame("#111111"))
        self.write("my game/two/a.frame.json", frame("#222222"))
        self.assertIn("2 tests failed out of 2", self.ctest(status=8))
        for golden in ["my game/golden-one", "my game/golden-two"]:
            self.touchstone("approve", "--all", "--out", "build/touchstone-out", "--golden", golden)
        self.ctest()

    def test_having_no_scene_fails(self):
        self.write("my game/scenes/notes.txt", "")
        self.configure("touchstone_add_golden_tests()")
        self.assertIn("no scene matched", self.ctest(status=8))

    def test_a_missing_device_is_skipped_unless_it_is_required(self):
        self.write("my game/scenes/a.frame.json", frame())
        absent = "DEVICES vulkan ENVIRONMENT TOUCHSTONE_GPU=no-such-gpu"
        self.configure(f"touchstone_add_golden_tests({absent})")
        self.assertIn("Skipped", self.ctest())
        self.configure(f"touchstone_add_golden_tests({absent} REQUIRE_DEVICES)")
        self.ctest(status=8)


if __name__ == "__main__":
    unittest.main()
