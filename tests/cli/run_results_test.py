"""The results that `touchstone run --test` leaves for a program that gives no picture."""

import json
import unittest

from workspace import Workspace, frame


class RunResults(Workspace):
    def after_a_pass(self, *command):
        """The result of that command, in a case that has passed before."""
        self.write("scenes/menu.frame.json", frame())
        self.touchstone("test", status=1)
        self.touchstone("approve", "menu")
        self.touchstone("test")
        self.touchstone("run", "--test", "menu", "--", *command, status=2)
        return json.loads((self.root / "touchstone-out/software/menu.result.json").read_text())

    def test_a_program_that_fails_replaces_the_earlier_pass(self):
        result = self.after_a_pass("sh", "-c", "cat touchstone-out/*/*.json > meanwhile; exit 2")
        self.assertEqual(result["status"], "error")
        counts = self.json("report")["counts"]
        self.assertEqual((counts["passed"], counts["errors"]), (0, 1))
        # This is what would be left if the test were killed. A build with no driver runs nothing.
        if (meanwhile := self.root / "meanwhile").exists():
            self.assertEqual(json.loads(meanwhile.read_text())["status"], "error")
            self.assertEqual(result["summary"], "sh: ended with status 2")

    def test_so_does_one_that_cannot_start(self):
        self.assertEqual(self.after_a_pass("./nothing")["status"], "error")


if __name__ == "__main__":
    unittest.main()
