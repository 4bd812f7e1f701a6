"""touchstone_add_golden_tests, in a project of its own, and the review loop around it."""

import json
import os
import shutil
import unittest
from xml.etree import ElementTree

from workspace import ODD_NAMES, PROGRAM, SOURCE, Workspace, frame


class Helper(Workspace):
    def configure(self, calls, generator="Ninja"):
        self.write("my game/CMakeLists.txt", f"""
            cmake_minimum_required(VERSION 3.25)
            project(game NONE)
            enable_testing()
            add_executable(touchstone::cli IMPORTED)
            set_target_properties(touchstone::cli PROPERTIES IMPORTED_LOCATION "{PROGRAM}")
            include("{SOURCE}/lib/cmake/golden_tests.cmake")
            {calls}""")
        self.execute([os.environ["CMAKE"], "-S", "my game", "-B", "build", "-G", generator])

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

    def test_a_missing_device_fails_unless_it_is_optional(self):
        self.write("my game/scenes/a.frame.json", frame())
        absent = "vulkan ENVIRONMENT TOUCHSTONE_GPU=no-such-gpu"
        self.configure(f"touchstone_add_golden_tests(DEVICES {absent})")
        self.assertIn("no-such-gpu", self.ctest(status=8))
        self.configure(f"touchstone_add_golden_tests(OPTIONAL_DEVICES {absent})")
        self.assertIn("Skipped", self.ctest("-L", "vulkan"))
        self.configure(f"touchstone_add_golden_tests(OPTIONAL_DEVICES {absent} REQUIRE_DEVICES)")
        self.ctest("-L", "vulkan", status=8)

    def test_a_scene_in_any_look_is_a_test_that_cannot_be_skipped(self):
        self.write("my game/scenes/a.scene.json", {"scene": 1, "size": [4, 4]})
        self.write("my game/scenes/b.scene.json", {"scene": 1, "size": [4, 4], "look": "enhanced"})
        self.configure("add_test(NAME other COMMAND true)\ntouchstone_add_golden_tests()")
        tests = json.loads(self.ctest("--show-only=json-v1", "-L", "golden"))["tests"]
        self.assertEqual({test["name"]: "SKIP_RETURN_CODE" in str(test) for test in tests},
                         {"golden.software.a": False, "golden.software.b": False})
        self.assertIn("golden is missing", self.ctest("-R", r"\.b", status=8))

    def test_very_many_tests_that_may_be_skipped_become_one(self):
        for index in range(1001):
            self.write(f"my game/scenes/{index}.scene.json", {"scene": 1, "size": [4, 4]})
        absent = "vulkan ENVIRONMENT TOUCHSTONE_GPU=no-such-gpu"
        self.configure(f"touchstone_add_golden_tests(OPTIONAL_DEVICES {absent})")
        self.assertEqual([name for name in self.listed() if "vulkan" in name], ["golden.vulkan"])
        self.assertIn("vulkan (Skipped", self.ctest("-L", "vulkan"))

    def test_two_suites_run_under_a_multi_config_generator_and_are_told_apart(self):
        self.configure("""touchstone_add_golden_tests(SCENES ui/scenes GOLDEN ui/golden)
                          touchstone_add_golden_tests(SCENES world/scenes GOLDEN world/golden)""",
                       "Ninja Multi-Config")
        self.write("my game/ui/scenes/main.frame.json", frame("#111111"))
        self.write("my game/world/scenes/main.frame.json", frame("#222222"))
        for words in [], ["-C", "release"], ["-C", "Debug"]:
            self.assertIn("2 tests failed out of 2", self.ctest(*words, status=8))
        junit = ElementTree.parse(self.root / self.json("report", "build/touchstone-out")["junit"])
        self.assertEqual([case.get("name") for case in junit.iter("testcase")],
                         ["ui/scenes/main", "world/scenes/main"])
        in_build = ["sh", "-c", 'cd build && "$0" approve "$1"', PROGRAM]
        self.assertIn("give one as --golden", self.execute([*in_build, "main"], 2).stderr)
        self.execute([*in_build, "--all"])
        self.ctest()

    def test_the_program_is_built_although_its_folder_is_excluded(self):
        self.write("game/touchstone/main.cpp", "int main() {}")
        self.write("game/touchstone/CMakeLists.txt", f"""
            add_executable(program main.cpp)
            add_executable(touchstone::cli ALIAS program)
            include("{SOURCE}/lib/cmake/golden_tests.cmake")""")
        self.write("game/CMakeLists.txt", """
            cmake_minimum_required(VERSION 3.25)
            project(game CXX)
            add_subdirectory(touchstone EXCLUDE_FROM_ALL)
            touchstone_add_golden_tests()""")
        self.execute([os.environ["CMAKE"], "-S", "game", "-B", "build", "-G", "Ninja"])
        self.execute([os.environ["CMAKE"], "--build", "build"])
        self.assertIn("build/touchstone/program", self.files())

    def test_each_view_of_each_model_is_a_test(self):
        self.configure("touchstone_add_golden_tests(VIEWS front -45,30 OPTIONS --size 16x16)")
        self.write("my game/scenes/fin.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.assertCountEqual(self.listed(), ["golden.software.fin@0,0", "golden.software.fin@-45,30"])
        self.ctest(status=8)
        self.touchstone("approve", "--all", "--out", "build/touchstone-out", "--golden", "my game/golden")
        self.assertIn("0 tests failed out of 2", self.ctest())


if __name__ == "__main__":
    unittest.main()
