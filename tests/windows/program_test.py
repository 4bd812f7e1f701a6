"""The program for Windows, as its users run it."""

import json
import os
import subprocess
import unittest

from workspace import PROGRAM, SOURCE, Workspace, frame, frame_pixels, png

COMMAND = [*os.environ["EMULATOR"].split(), PROGRAM]
NAME = "Жук 𠮷 é"


class Windows(Workspace):
    def touchstone(self, *words, status=0, **options):
        return self.execute([*COMMAND, *words], status, encoding="utf-8", **options)

    def test_every_golden_has_the_same_bytes_on_each_instruction_set(self):
        targets = self.json("devices")["simd"]
        self.assertIn("portable", targets)
        goldens = len(list((SOURCE / "golden").rglob("*.png")))
        for threads, simd in enumerate(targets, 1):
            with self.subTest(simd):
                printed = self.touchstone(
                    *("test", SOURCE / "scenes", "--golden", SOURCE / "golden", "--no-report"),
                    *("--simd", simd, "--threads", str(threads)),
                ).stdout
                self.assertIn(f"{goldens} passed", printed)

    def test_every_scene_is_within_its_bounds_on_vulkan(self):
        folders = (SOURCE / "scenes", "--golden", SOURCE / "golden")
        cases = self.json("test", *folders, "--no-report", "--device", "vulkan")["cases"]
        self.assertEqual(
            {(case["device"], case["status"]) for case in cases}, {("vulkan", "passed")}
        )

    def test_compressed_meshes_have_the_same_bytes(self):
        folder = SOURCE / "tests/mesh_codecs"
        words = (folder / "packed", "--golden", folder / "golden", "--size", "128x96")
        self.assertIn("3 passed", self.touchstone("test", *words).stdout)

    def test_a_suite_with_names_outside_ascii_is_approved_and_reported(self):
        self.write(f"{NAME}/sub/{NAME}.frame.json", frame())
        folders = ("--golden", f"g {NAME}", "--out", f"o {NAME}")
        case = self.json("test", NAME, *folders, "--filter", "*Жук*", status=1)["cases"][0]
        self.assertEqual(case["name"], f"sub/{NAME}")
        command = f'approve --golden "g {NAME}" --out "o {NAME}" "sub/{NAME}"'
        self.assertIn(command, case["message"])
        self.assertIn(NAME, (self.root / f"o {NAME}/junit.xml").read_text("utf-8"))
        self.touchstone("approve", *folders, f"sub/{NAME}")
        self.write("expected.png", png(frame_pixels()))
        self.touchstone("diff", "expected.png", f"g {NAME}\\sub\\{NAME}.png")
        self.touchstone("test", NAME, *folders)

    def test_a_changed_scene_makes_its_result_stale(self):
        self.write("scenes/a/b.frame.json", frame())
        self.touchstone("test", status=1)
        self.write("scenes/a/b.frame.json", frame("#ffffff"))
        self.assertIn("has changed", self.touchstone("approve", "a/b", status=2).stderr)

    def test_a_model_and_its_capture_find_the_files_that_they_name(self):
        self.write(f"{NAME}/{NAME}.png", png([[(255, 0, 0, 255)]]))
        self.write(f"{NAME}/Ж.mtl", f"newmtl m\r\nKd 1 1 1\r\nmap_Kd .\\{NAME}.png\r\n")
        corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n"
        self.write(f"{NAME}/m.obj", "mtllib Ж.mtl\n" + corners)
        self.assertEqual(self.touchstone("render", f"{NAME}/m.obj", "-o", "a.png").stderr, "")
        self.touchstone("capture", f"{NAME}/m.obj", "-o", f"c/{NAME}.frame.json")
        self.assertGreater(len(list((self.root / "c").glob(f"{NAME}.*"))), 1)
        self.touchstone("render", f"c/{NAME}.frame.json", "-o", "b.png")
        self.touchstone("verify", f"c/{NAME}.frame.json", "a.png", "--subpixel-bits", "4")
        self.touchstone("diff", "a.png", "b.png")

    def test_each_picture_module_writes_and_reads_such_a_name(self):
        self.write("a.frame.json", frame())
        self.write("expected.png", png(frame_pixels()))
        for extension in ("webp", "tif", "exr"):
            with self.subTest(extension):
                self.touchstone("render", "a.frame.json", "-o", f"{NAME}.{extension}")
                self.touchstone("diff", "expected.png", f"{NAME}.{extension}")
        self.write("plain.frame.json", {"frame": 1, "size": [8, 8], "draws": []})
        self.write("black.png", png(frame_pixels((0, 0, 0, 255))))
        jpeg = self.root / f"{NAME}.jpg"
        self.touchstone("render", "plain.frame.json", "-o", jpeg.name)
        self.touchstone("diff", "black.png", jpeg.name)
        self.write("cut.jpg", jpeg.read_bytes()[:100])
        self.assertIn("cut.jpg", self.touchstone("diff", "cut.jpg", jpeg.name, status=2).stderr)

    def test_standard_output_carries_bytes_unchanged(self):
        self.write("a.frame.json", frame())
        printed = self.touchstone("render", "a.frame.json", "-o", "a.png", "--json").stdout
        self.assertEqual(json.loads(printed)["output"], "a.png")
        for words, expected in [
            (("render", "a.frame.json", "-o", "-"), (self.root / "a.png").read_bytes()),
            (("test", ".", "--list"), b"a\n"),
        ]:
            run = subprocess.run([*COMMAND, *words], cwd=self.root, capture_output=True, check=True)
            self.assertEqual(run.stdout, expected)

    def test_an_error_names_the_file(self):
        error = self.touchstone("render", f"{NAME}.glb", "-o", "a.png", status=2).stderr
        self.assertIn(f"{NAME}.glb: cannot open: No such file", error)

    def test_an_input_is_not_replaced_under_another_case(self):
        picture = self.write("a.png", png(frame_pixels())).read_bytes()
        self.write("b.png", png(frame_pixels((1, 2, 3, 255))))
        self.touchstone("diff", "a.png", "b.png", "-o", "A.PNG", status=2)
        self.assertEqual((self.root / "a.png").read_bytes(), picture)

    def test_opengl_programs_and_traces_are_refused(self):
        self.write("a.trace", "")
        for words in (("run", "--", "game.exe"), ("render", "a.trace", "-o", "a.png")):
            self.assertIn("only on Linux", self.touchstone(*words, status=2).stderr)


if __name__ == "__main__":
    unittest.main()
