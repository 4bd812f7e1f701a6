"""The program, when nothing can be written to standard error or standard output."""

import contextlib
import os
import resource
import subprocess
import unittest

from workspace import PROGRAM, Workspace, frame

OUTPUT, ERROR = 1, 2
FAULTS = ["closed", "full", "unread pipe", "file at its size limit"]
SIZE_LIMIT = 1 << 24


class Streams(Workspace):
    def setUp(self):
        super().setUp()
        warned = frame()
        warned["draws"].append({"vertices": [[1e30, 0, 0, 1, "#ffffff"]] * 3})
        self.write("scenes/a.frame.json", warned)

    def run_with(self, fault, streams, line):
        def break_streams():
            if fault == "unread pipe":
                reader, broken = os.pipe()
                os.close(reader)
            elif fault == "file at its size limit":
                broken = os.memfd_create("log")
                os.lseek(broken, SIZE_LIMIT, os.SEEK_SET)
                resource.setrlimit(resource.RLIMIT_FSIZE, (SIZE_LIMIT, SIZE_LIMIT))
            else:
                broken = os.open("/dev/full", os.O_WRONLY)
            for stream in streams:
                os.dup2(broken, stream)
                if fault == "closed":
                    os.close(stream)

        return subprocess.run(
            [PROGRAM, *line.split()],
            cwd=self.root,
            capture_output=True,
            text=True,
            preexec_fn=break_streams,
        )

    def test_standard_error_changes_neither_the_status_nor_the_picture(self):
        render = "render scenes/a.frame.json -o a.png"
        self.assertIn("warning", self.touchstone(*render.split()).stderr)
        picture = self.files()["a.png"]
        for fault in FAULTS:
            (self.root / "a.png").unlink()
            for line, status in [(render, 0), ("test", 1), ("render none -o b.png", 2), ("", 2)]:
                with self.subTest(fault=fault, line=line):
                    self.assertEqual(self.run_with(fault, [ERROR], line).returncode, status)
            self.assertEqual(self.files()["a.png"], picture)

    def test_lost_output_is_an_error(self):
        lines = ["--help", "--version", "test", "test --json", "render none -o b.png --json"]
        for fault in FAULTS:
            for line in [*lines, "render scenes/a.frame.json -o -"]:
                with self.subTest(fault=fault, line=line):
                    result = self.run_with(fault, [OUTPUT], line)
                    self.assertEqual(result.returncode, 2)
                    self.assertIn("cannot write", result.stderr)
                    self.assertEqual(self.run_with(fault, [OUTPUT, ERROR], line).returncode, 2)

    def test_a_run_whose_output_is_lost_still_writes_its_results(self):
        for number in range(100):
            self.write(f"scenes/{'long' * 20}{number}.frame.json", frame())
        junit = self.root / "touchstone-out/junit.xml"
        for fault in FAULTS:
            with self.subTest(fault=fault):
                with contextlib.suppress(FileNotFoundError):
                    junit.unlink()
                self.run_with(fault, [OUTPUT], "test")
                self.assertEqual(junit.read_text().count("<testcase "), 101)


if __name__ == "__main__":
    unittest.main()
