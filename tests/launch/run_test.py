"""`touchstone run` and its pinned clock."""

import json
import os
import unittest

from painted import PAINTER, Painted


class Run(Painted):
    def test_passes_on_words_and_the_status(self):
        script = 'printf "%s|" "$@"; exit 9'
        words = ["--json", "", "a b", "[x]", "++", "--"]
        result = self.touchstone("run", "--", "sh", "-c", script, "sh", *words, status=9)
        self.assertEqual(result.stdout, "|".join(words) + "|")
        self.assertIn("Touchstone", self.touchstone("run", "--", PAINTER, "0", "name").stdout)

    def test_keeps_the_programs_own_output_out_of_json(self):
        command = [PAINTER, "1", "name"]
        result = self.touchstone("run", "--json", "-o", "a.png", "--", *command)
        self.assertEqual(json.loads(result.stdout)["swaps"], 1)
        self.assertIn("Touchstone", result.stderr)

    def test_prints_variables_that_choose_the_driver(self):
        lines = self.touchstone("run", "--env").stdout.splitlines()
        self.assertIn("Touchstone", self.execute(["env", *lines, PAINTER, "0", "name"]).stdout)

    def test_takes_the_swap_that_is_asked_for_or_else_the_last_picture(self):
        for options, words, frame in [
            (["--frame", "3"], ["1000000000"], 3),
            ([], ["5"], 5),
            ([], ["4", "read"], 4),
        ]:
            self.touchstone("run", *options, "-o", "a b.png", "--", PAINTER, *words)
            self.assert_shows("a b.png", frame)

    def test_captures_a_frame_that_renders_to_the_same_picture(self):
        self.touchstone("run", "--frame", "2", "--capture", "a.frame.json", "--", PAINTER, "3")
        self.touchstone("render", "a.frame.json", "-o", "a.png")
        self.assert_shows("a.png", 2)

    def test_writes_nothing_without_a_picture_that_can_be_trusted(self):
        elsewhere = ["env", "-u", "__EGL_VENDOR_LIBRARY_FILENAMES", PAINTER, "9"]
        for command, cause in [
            ([PAINTER, "2"], "expected at least 3 swaps, found 2"),
            ([PAINTER, "2", "quit"], "expected at least 3 swaps, found fewer"),
            ([PAINTER, "9", "lack"], "glEndPerfQueryINTEL"),
            (elsewhere, "another driver"),
            (["./nothing"], "./nothing: cannot start"),
        ]:
            result = self.touchstone("run", "--frame", "3", "-o", "a.png", "--", *command, status=2)
            self.assertIn(cause, result.stderr)
        result = self.touchstone("run", "-o", "a.png", "--", PAINTER, "2", "quit", status=2)
        self.assertIn("_exit()", result.stderr)
        self.assertEqual(self.files(), {})

    def test_takes_no_frame_from_an_outer_run(self):
        environment = {**os.environ, "TOUCHSTONE_GL_FRAME": "1"}
        self.touchstone("run", "-o", "a.png", "--", PAINTER, "2", env=environment)
        self.assert_shows("a.png", 2)

    def test_compares_with_a_golden_that_can_be_approved(self):
        self.touchstone("run", "--test", "a/b", "--", PAINTER, "2", status=1)
        self.touchstone("approve", "a/b")
        self.assert_shows("golden/a/b.png", 2)
        self.touchstone("run", "--test", "a/b", "--", PAINTER, "2")
        self.touchstone("run", "--test", "a/b", "--", PAINTER, "3", status=1)
        self.touchstone("run", "--test", "a/b", "--", PAINTER, "2", "fail", status=7)

    def test_ignores_regions_only_in_a_comparison(self):
        self.touchstone("run", "--test", "a", "--", PAINTER, "2", status=1)
        self.touchstone("approve", "a")
        words = ["--ignore", "0,0,32,31", "--", PAINTER, "3"]
        printed = self.touchstone("run", "--json", "--test", "a", *words, status=1).stdout
        self.assertEqual(json.loads(printed)["case"]["difference"]["differing"], 32)
        self.assertIn("--test", self.touchstone("run", "-o", "a.png", *words, status=2).stderr)

    def test_leaves_no_scratch_files(self):
        (self.root / "tmp").mkdir()
        environment = {**os.environ, "TMPDIR": str(self.root / "tmp")}
        self.touchstone("run", "-o", "a.png", "--", PAINTER, "1", env=environment)
        self.assertEqual(list((self.root / "tmp").iterdir()), [])


class PinnedClock(Painted):
    def readings(self, *words):
        printed = self.touchstone("run", "--frame", "4", "--", PAINTER, "9", "clock", *words).stdout
        return [[int(number) for number in line.split()] for line in printed.splitlines()]

    def microseconds(self, *words):
        return [line[0] for line in self.readings(*words)]

    def test_repeats_the_time_the_date_the_process_and_random_bytes(self):
        first = self.readings()
        self.assertEqual(first, self.readings())
        self.assertEqual(first[0][1], 1577836800)
        self.assertEqual(len({line[3] for line in first}), 4)

    def test_gives_a_frame_a_sixtieth_of_a_second_or_as_long_as_it_waits(self):
        self.assertEqual(self.microseconds(), [0, 16666, 33333, 50000])
        self.assertEqual(self.microseconds("sleep"), [0, 16666, 33333, 50000])
        self.assertEqual(self.microseconds("wait"), [0, 20000, 40000, 60000])
        self.assertEqual(self.microseconds("wait", "thread"), [0, 20000, 40000, 60000])
        self.assertEqual(self.microseconds("spin"), [0, 50000, 100000, 150000])

    def test_holds_the_deadlines_of_futures_and_locks(self):
        self.assertEqual(self.microseconds("future"), [0, 30000, 60000, 90000])
        self.assertEqual(self.microseconds("lock"), [0, 40000, 80000, 120000])

    def test_stands_still_while_the_driver_draws(self):
        words = ["--frame", "1", "--threads", "7", "--", PAINTER, "40", "clock", "large", "read"]
        printed = self.touchstone("run", *words, "fail", status=7).stdout
        self.assertEqual({line.split()[0] for line in printed.splitlines()}, {"0"})


if __name__ == "__main__":
    unittest.main()
