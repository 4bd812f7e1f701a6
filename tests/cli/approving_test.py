"""What `approve` writes, and what it and `report` leave out."""

import json
import os
import pty
import shutil
import subprocess
import unittest
from xml.etree import ElementTree

from workspace import PROGRAM, Workspace, frame, frame_pixels, png

RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"


class Project(Workspace):
    """The scenes a and b, with their goldens."""

    def setUp(self):
        super().setUp()
        for name in "ab":
            self.write(f"scenes/{name}.frame.json", frame())
            self.write(f"golden/{name}.png", png(frame_pixels()))

    def run_in(self, folder, *words, status=0):
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        script = 'cd "$0" && exec "$@"'
        return self.execute(["sh", "-c", script, folder, PROGRAM, *words], status)

    def goldens(self):
        return {name: data for name, data in self.files().items() if "golden/" in name}

    def reported(self, *words):
        junit = self.root / self.json("report", *words)["junit"]
        return [case.get("name") for case in ElementTree.parse(junit).iter("testcase")]


class Staleness(Project):
    def break_test_and_revert(self, name, broken):
        good = (self.root / name).read_bytes()
        self.write(name, broken)
        self.touchstone("test", status=1)
        self.write(name, good)
        self.touchstone("test", "--filter", "b")

    def assert_stale(self, name, cause):
        before = self.goldens()
        printed = self.json("approve", "--all")
        self.assertEqual((printed["approvals"], printed["stale"]), ([], [name]))
        self.assertIn(cause, self.touchstone("approve", name, status=2).stderr)
        self.assertEqual(self.goldens(), before)
        self.assertNotIn(name, self.reported())

    def test_a_reverted_scene_keeps_its_golden(self):
        self.break_test_and_revert("scenes/a.frame.json", frame("#ff0000"))
        self.assert_stale("a", "a.frame.json has changed")

    def test_every_file_of_a_model_counts(self):
        self.write("art/skin.png", png([[RED]]))
        self.write("art/ship.mtl", "newmtl hull\nmap_Kd skin.png\n")
        self.write("scenes/ship.obj", "mtllib ../art/ship.mtl\nusemtl hull\n" + TRIANGLE)
        self.touchstone("test", "--models", status=1)
        self.touchstone("approve", "--all")
        for name, broken in [("skin.png", png([[GREEN]])), ("ship.mtl", "newmtl hull\nKd 0 0 1\n")]:
            with self.subTest(name):
                self.break_test_and_revert(f"art/{name}", broken)
                self.assert_stale("ship", name)
        library = (self.root / "art/ship.mtl").rename(self.root / "elsewhere")
        self.touchstone("test", status=1)
        library.rename(self.root / "art/ship.mtl")
        self.assert_stale("ship", "ship.mtl has appeared")

    def test_raw_textures_count_whichever_thread_reads_them(self):
        textures = {}
        for index in range(40):
            self.write(f"scenes/{index}.raw", bytes(4 * 256 * 256))
            textures[str(index)] = {"file": f"{index}.raw", "size": [256, 256], "format": "rgba8"}
        self.write("scenes/a.frame.json", {**frame("#ff0000"), "textures": textures})
        self.touchstone("test", "--name", "a", "--threads", "8", status=1)
        result = json.loads(self.files()["touchstone-out/software/a.result.json"])
        self.assertEqual(len(result["made_from"]["files"]), 41)

    def test_a_model_from_a_run_with_other_options_is_approved_only_by_name(self):
        self.write("scenes/ship.obj", TRIANGLE)
        self.touchstone("test", "--models", "--size", "16x16", status=1)
        self.touchstone("approve", "--all")
        before = self.goldens()
        self.touchstone("test", "--size", "16x16", "--filter", "b")
        self.touchstone("test", "--size", "8x8", "--filter", "ship", status=1)
        self.touchstone("test", "--size", "16x16", "--filter", "b")
        self.assertRegex(self.touchstone("approve", "--all").stderr, "--size 8x8.*--size 16x16")
        self.assertEqual(self.goldens(), before)
        self.touchstone("approve", "ship")
        self.touchstone("test", "--size", "8x8")

    def test_a_verdict_on_a_shot_is_not_reported_once_the_shot_has_changed(self):
        for name in "ab":
            self.write(f"shots/{name}.png", png(frame_pixels()))
        self.touchstone("test", "--shots", "shots")
        self.write("shots/a.png", png(frame_pixels(RED)))
        self.assertEqual(self.reported(), ["b"])

    def test_an_unrelated_project_does_not_make_a_download_stale(self):
        self.write("ci/scenes/theirs.frame.json", frame())
        self.run_in("ci", "test", status=1)
        shutil.move(self.root / "ci/touchstone-out", self.root / "download")
        self.assertEqual(self.reported("download"), ["theirs"])
        self.touchstone("approve", "theirs", "--out", "download", status=2)

    def test_a_texture_that_was_missing_counts(self):
        self.write("scenes/a.frame.json", {**frame(), "textures": {"wall": {"file": "wall.png"}}})
        self.touchstone("test", status=2)
        self.write("scenes/wall.png", png([[RED]]))
        self.assert_stale("a", "wall.png has appeared")

    def test_the_error_of_a_removed_scene_is_not_in_the_way(self):
        self.write("scenes/c.frame.json", "{")
        self.write("scenes/a.frame.json", frame("#ff0000"))
        self.touchstone("test", status=2)
        (self.root / "scenes/c.frame.json").unlink()
        self.assertEqual(self.reported(), ["a", "b"])
        self.touchstone("approve", "--all")
        self.touchstone("test")

    def test_an_older_shard_does_not_disagree(self):
        for color, out in [("#ff0000", "runs/1"), ("#00ff00", "runs/2")]:
            self.write("scenes/a.frame.json", frame(color))
            self.touchstone("test", "--out", out, status=1)
        self.touchstone("approve", "a", "--out", "runs")
        self.touchstone("test")

    def test_a_pass_is_not_reported_once_its_scene_or_golden_has_changed(self):
        self.touchstone("test")
        self.write("golden/a.png", png(frame_pixels(RED)))
        self.assertEqual(self.reported(), ["b"])
        self.write("scenes/b.frame.json", frame("#ff0000"))
        self.assertIn("stale", self.touchstone("report", status=2).stderr)
        self.assertNotIn("touchstone-out/junit.xml", self.files())

    def test_a_download_is_checked_against_the_checkout_that_takes_it(self):
        for name in "ab":
            self.write(f"ci/scenes/{name}.frame.json", frame("#ff0000"))
        shutil.copytree(self.root / "golden", self.root / "ci/golden")
        self.run_in("ci", "test", status=1)
        shutil.copytree(self.root / "ci/touchstone-out", self.root / "download")
        self.write("scenes/b.frame.json", frame("#ff0000"))
        printed = self.json("approve", "--all", "--out", "download")
        self.assertEqual([each["golden"] for each in printed["approvals"]], ["golden/b.png"])
        self.assertEqual(printed["stale"], ["a"])
        self.assertIn("2 failed", self.run_in("no checkout", "report", "../download").stdout)
        self.run_in("no checkout", "approve", "a", "--out", "../download", status=2)

    def test_results_of_version_1_0_are_still_reported_and_approved(self):
        self.write("scenes/a.frame.json", frame("#ff0000"))
        self.touchstone("test", status=1)
        passing = [
            "name",
            "device",
            "status",
            "seconds",
            "version",
            "golden_folder",
            "difference",
            "pictures",
        ]
        failing = ["summary", "refusal", "golden_hash", "actual_hash", "worst", "history", "blame"]
        for name, keys in [("a", passing + failing), ("b", passing)]:
            path = self.root / f"touchstone-out/software/{name}.result.json"
            result = json.loads(path.read_text())
            path.write_text(json.dumps({key: result[key] for key in keys}))
        self.assertEqual(self.reported(), ["a", "b"])
        self.touchstone("approve", "--all")
        self.touchstone("test")


class Approving(Project):
    def test_from_a_build_folder_it_writes_the_goldens_of_the_run(self):
        for index, golden in enumerate(["golden", self.root / "golden"]):
            self.write(f"scenes/new{index}.frame.json", frame())
            shutil.copytree(self.root / "scenes", self.root / "build/scenes", dirs_exist_ok=True)
            self.touchstone("test", "--golden", golden, "--out", "build/touchstone-out", status=1)
            self.run_in("build", "approve", f"new{index}")
            self.assertFalse((self.root / "build/golden").exists())
            self.touchstone("test")

    def test_a_name_in_brackets_is_itself(self):
        for name in ["x", "[x]", "[a,b]"]:
            self.write(f"scenes/{name}.frame.json", frame())
        self.touchstone("test", status=1)
        approvals = self.json("approve", "[x]", "[a,b]")["approvals"]
        self.assertEqual([each["name"] for each in approvals], ["[a,b]", "[x]"])
        self.assertNotIn("golden/x.png", self.files())

    def test_a_golden_that_was_never_fetched_is_left_alone(self):
        self.write("golden/a.png", "version https://git-lfs.github.com/spec/v1\nsize 70\n")
        (self.root / "golden/b.png").unlink()
        (self.root / "golden/b.png").symlink_to("../store/b.png")
        before = self.goldens()
        self.assertNotIn("approve:", self.touchstone("test", status=1).stdout)
        refusals = self.touchstone("approve", "--all", status=2).stderr
        self.assertRegex(refusals, "(?s)git lfs pull.*broken link")
        self.assertEqual(self.goldens(), before)

    def test_approvals_at_once_all_succeed(self):
        for index in range(150):
            self.write(f"scenes/many/{index}.frame.json", frame(size=64))
        self.touchstone("test", status=1)
        command = [PROGRAM, "approve", "--all"]
        runs = [
            subprocess.Popen(command, cwd=self.root, stdout=subprocess.DEVNULL) for _ in range(4)
        ]
        self.assertEqual([run.wait() for run in runs], [0] * 4)
        self.touchstone("test")

    def test_no_golden_differs_from_another_only_in_case(self):
        (self.root / "scenes/a.frame.json").rename(self.root / "scenes/A.frame.json")
        self.touchstone("test", status=1)
        self.assertIn("ignores case", self.touchstone("approve", "A", status=2).stderr)
        self.assertNotIn("golden/A.png", self.files())

    def test_a_terminal_is_shown_progress(self):
        for index in range(100):
            self.write(f"scenes/many/{index}.frame.json", frame())
        self.touchstone("test", status=1)
        for words in [["report"], ["approve", "--all"]]:
            screen, terminal = pty.openpty()
            command = [PROGRAM, *words]
            with subprocess.Popen(
                command, cwd=self.root, stdout=subprocess.DEVNULL, stderr=terminal
            ):
                os.close(terminal)
                self.assertRegex(os.read(screen, 100), rb"\d+ of 102 results")
                os.close(screen)


if __name__ == "__main__":
    unittest.main()
