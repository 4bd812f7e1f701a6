"""Which scenes `test` runs, and that nothing passes by being left out."""

import os
import signal
import subprocess
import unittest
from xml.etree import ElementTree

from workspace import PROGRAM, Workspace, frame, frame_pixels, png

WEDGE = "v 0 0 0\nv 2 0 0\nv 0 1 0\nv 0 0 3\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


class Suite(Workspace):
    def setUp(self):
        super().setUp()
        self.write("scenes/a.frame.json", frame())
        self.write("golden/a.png", png(frame_pixels()))

    def reports(self):
        return {"touchstone-out/junit.xml", "touchstone-out/report.html"} & set(self.files())

    def page(self):
        return self.files()["touchstone-out/report.html"].decode()


class EarlierReports(Suite):
    def test_an_early_error_or_a_run_with_no_report_leaves_none(self):
        for line, status in [
            ("absent", 2),
            ("--shard 0/2", 2),
            ("--gpu any", 2),
            ("--device opengl --shots golden", 2),
            ("--filter none", 1),
            ("--no-report", 0),
            ("--fliter a", 2),
            ("--shard x", 2),
            ("--device", 2),
        ]:
            with self.subTest(line):
                self.touchstone("test")
                self.touchstone("test", "--list")
                self.assertEqual(len(self.reports()), 2)
                self.touchstone("test", *line.split(), status=status)
                self.assertFalse(self.reports())

    def test_a_wrong_command_line_clears_only_the_folder_that_it_names(self):
        self.touchstone("test")
        for line in [
            "test --shard x --out other",
            "test --out other --shard",
            "test --fliter a --out=other",
            "report other --gloden x",
        ]:
            with self.subTest(line):
                self.touchstone("test", "--out", "other")
                self.touchstone(*line.split(), status=2)
                self.assertNotIn("other/junit.xml", self.files())
        self.touchstone("test", "--shard", "x", "--list", status=2)
        self.touchstone("test", "--help")
        self.assertEqual(len(self.reports()), 2)

    def test_a_run_that_is_killed_leaves_none(self):
        self.touchstone("test")
        for index in range(1000):  # Their failures fill the pipe, so the run cannot end.
            self.write(f"scenes/{'long' * 20}{index}.frame.json", frame())
        with subprocess.Popen([PROGRAM, "test"], cwd=self.root, stdout=subprocess.PIPE) as run:
            run.stdout.readline()
            run.kill()
        self.assertEqual(run.returncode, -signal.SIGKILL)
        self.assertFalse(self.reports())

    def test_a_reader_that_leaves_early_leaves_no_green_one(self):
        self.touchstone("test")
        self.write("scenes/a.frame.json", frame("#ff0000"))
        self.execute(["sh", "-c", '"$0" test | true', PROGRAM])
        self.assertNotIn(b'failures="0"', self.files().get("touchstone-out/junit.xml", b""))


class Gaps(Suite):
    def test_a_folder_behind_a_broken_link_is_an_error(self):
        self.write("golden/pack.v2/b.png", png(frame_pixels()))
        (self.root / "scenes/notes.txt").symlink_to("nowhere")
        self.touchstone("test")
        for name, target in [("pack", "../gone"), ("pack.v2", "../gone"), ("loop", "loop")]:
            link = self.root / "scenes" / name
            link.symlink_to(target)
            self.assertRegex(self.touchstone("test", status=2).stderr, f"{name}: .*broken link")
            link.unlink()

    def test_every_look_has_an_exact_golden_without_a_gpu(self):
        scene = {"scene": 1, "size": [4, 4], "look": "enhanced", "tolerance": {"threshold": 99}}
        self.write("scenes/b.scene.json", {**scene, "background_color": "#404040"})
        self.assertEqual(self.json("test", status=1)["cases"][1]["status"], "missing")
        self.touchstone("approve", "b")
        self.assertEqual(self.json("test", "--require-device")["counts"]["passed"], 2)
        self.write("scenes/b.scene.json", {**scene, "background_color": "#444444"})
        self.assertEqual(self.json("test", status=1)["cases"][1]["status"], "differs")

    def test_models_are_tested_in_the_look_asked_for(self):
        self.write("models/a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        models = ["test", "models", "--size", "16x16", "--golden", "model-goldens"]
        self.touchstone(*models, "--look", "enhanced", status=1)
        self.touchstone("approve", "--all", "--golden", "model-goldens")
        self.touchstone(*models, "--look", "enhanced")
        self.touchstone(*models, status=1)

    def test_goldens_and_shots_with_no_scene_are_named_everywhere(self):
        self.write("shots/a.png", png(frame_pixels()))
        for stray, words in [("golden/old.png", []), ("shots/typo.png", ["--shots", "shots"])]:
            self.write(stray, png(frame_pixels()))
            self.assertIn(f"no scene for {stray}", self.touchstone("test", *words).stdout)
            self.assertIn(stray, self.page())
            self.touchstone("report")
            self.assertIn(stray, self.page())

    def test_names_that_differ_only_in_case_are_an_error(self):
        for names in [("Hud", "hud"), ("UI/x", "ui/x"), ("École", "école")]:
            paths = [self.write(f"scenes/{name}.frame.json", frame()) for name in names]
            self.assertIn("ignores case", self.touchstone("test", status=2).stderr)
            paths[0].unlink()

    def test_junit_names_say_which_suite(self):
        for suite in ["ui", "world"]:
            self.write(f"{suite}/scenes/main.frame.json", frame())
            self.touchstone("test", f"{suite}/scenes", "--out", f"all/{suite}", status=1)
            self.execute(["sh", "-c", f'cd {suite} && "$0" test --out ../own/{suite}', PROGRAM], 1)
        for folder in ["all", "own"]:
            cases = ElementTree.parse(self.root / self.json("report", folder)["junit"])
            for suite, case in zip(["ui", "world"], cases.iter("testcase"), strict=True):
                self.assertRegex(case.get("name"), f"{suite}/scenes/main$")
                self.assertRegex(case.get("classname"), f"{suite}/scenes.software$")


class IgnoredRegions(Suite):
    def test_the_file_and_the_command_line_each_leave_pixels_out(self):
        pixels = frame_pixels()
        pixels[2][3] = pixels[5][5] = (255, 255, 255, 255)
        self.write("golden/a.png", png(pixels))
        self.write("shots/a.png", png(pixels))
        self.write("scenes/a.frame.json", {**frame(), "ignore": [[3, 2, 2, 1]]})
        for words in [[], ["--shots", "shots"]]:
            self.assertEqual(self.json("test", *words, status=1)["cases"][0]["ignored"], 2)
            case = self.json("test", *words, "--ignore", "5,5,1,1")["cases"][0]
            self.assertEqual(case["ignored"], 3)
            self.touchstone("report")
            self.assertRegex(self.page(), r'"ignored": ?3')


class DeepGoldens(Suite):
    def test_the_report_has_the_low_bytes_too(self):
        self.write("golden/a.png", png([[(1, 0, 0, 65535)] * 8] * 8, 16))
        self.touchstone("test", status=1)
        self.assertRegex(self.page(), r'"expected_fine": ?\["')


class Models(Suite):
    def names(self, *words):
        return self.json("test", "--list", *words)["scenes"]

    def test_each_view_is_what_render_draws(self):
        self.write("parts/tools/wedge.obj", WEDGE)
        style = ["--size", "32x24", "--up", "z", "--orthographic"]
        words = ["parts", *style, "--view", "front", "--view=-22.5,30"]
        self.assertEqual(self.names(*words), ["tools/wedge@-22.5,30", "tools/wedge@0,0"])
        self.touchstone("test", *words, status=1)
        self.touchstone("approve", "--all")
        for view in ["0,0", "-22.5,30"]:
            self.touchstone("test", *words, "--name", f"tools/wedge@{view}")
            self.touchstone(
                "render", "parts/tools/wedge.obj", "-o", "a.png", f"--view={view}", *style
            )
            self.touchstone("diff", "a.png", f"golden/tools/wedge@{view}.png")
        self.assertEqual(self.json("test", *words)["orphans"], ["a"])

    def test_models_beside_scenes_are_tested_only_if_asked_for_or_approved(self):
        self.write("scenes/assets/wedge.obj", WEDGE)
        self.assertIn("--models", self.touchstone("test").stdout)
        self.touchstone("test", "--models", status=1)
        self.touchstone("approve", "--all")
        self.assertEqual(self.names(), ["a", "assets/wedge"])

    def test_models_that_share_a_name_keep_their_extensions(self):
        for name in ["a.obj", "b.obj", "b.glb", "c.OBJ"]:
            self.write(f"scenes/{name}", WEDGE)
        names = ["a", "a.obj", "b.glb", "b.obj", "c"]
        self.assertEqual(self.names("--models"), names)
        for name in names:
            self.assertEqual(self.names("--name", name), [name])

    def test_a_missing_texture_is_an_error(self):
        self.write("parts/wedge.mtl", "newmtl paint\nmap_Kd absent.png\n")
        self.write("parts/wedge.obj", "mtllib wedge.mtl\nusemtl paint\n" + WEDGE)
        self.assertIn("absent.png", self.touchstone("test", "parts", status=2).stderr)


@unittest.skipIf(os.environ.get("SANITIZED"), "a sanitizer has memory of its own for each thread")
class Memory(Workspace):
    def peak(self, threads, *words, memory=64):
        command = [
            PROGRAM,
            "test",
            "--no-report",
            f"--memory={memory}",
            f"--threads={threads}",
            *words,
        ]
        with subprocess.Popen(command, cwd=self.root, stdout=subprocess.DEVNULL) as run:
            _, status, usage = os.wait4(run.pid, 0)
        self.assertEqual(os.waitstatus_to_exitcode(status), 1)
        return usage.ru_maxrss

    def test_more_threads_do_not_multiply_it(self):
        self.write("scenes/large.png", png([[(9, 9, 9, 255)] * 2048] * 1024))
        textured = {**frame(), "textures": {"large": {"file": "large.png"}}}
        for kind, scene in [("texture", textured), ("target", frame(size=2048))]:
            with self.subTest(kind):
                for index in range(16):
                    self.write(f"scenes/{index}.frame.json", scene)
                self.assertLess(self.peak(16), self.peak(1) + (64 << 10))

    def test_the_bounds_of_other_targets_count(self):
        scene = {**frame(), "textures": {"view": {"target": "color", "size": [2048, 2048]}}}
        scene["draws"] = [
            {"pass": {"color": "view"}},
            *frame(size=2048)["draws"],
            {"pass": "main"},
            {**frame()["draws"][0], "texture": "view"},
        ]
        for index in range(8):
            self.write(f"scenes/{index}.frame.json", scene)
            self.write(f"shots/{index}.png", png(frame_pixels((0, 255, 0, 255))))
        alone, together = (self.peak(count, "--shots=shots", memory=160) for count in (1, 4))
        self.assertLess(together, alone + (100 << 10))


if __name__ == "__main__":
    unittest.main()
