"""Ignored regions mean the same to every command that compares."""

import unittest

from workspace import Workspace, frame, frame_pixels, png

WHITE, BLACK = (255, 255, 255, 255), (0, 0, 0, 255)


class IgnoredRegions(Workspace):
    def setUp(self):
        super().setUp()
        changed = frame_pixels()
        changed[2][4] = changed[5][3] = WHITE
        self.write("scenes/a.frame.json", frame())
        self.write("drawn.png", png(frame_pixels()))
        self.write("golden/a.png", png(changed))
        self.write("shots/a.png", png(changed))
        self.add_mask("mask.png", (3, 5))

    def add_mask(self, name, pixel, size=8):
        rows = [[WHITE if (x, y) == pixel else BLACK for x in range(size)] for y in range(size)]
        self.write(name, png(rows))

    def comparisons(self):
        for command in [
            "diff golden/a.png drawn.png",
            "test",
            "verify scenes/a.frame.json shots/a.png",
            "test --shots shots",
        ]:
            yield command.split()

    def said(self, *words, status):
        result = self.touchstone(*words, status=status)
        return result.stdout + result.stderr

    def test_only_the_named_pixels_are_left_out(self):
        for command in self.comparisons():
            with self.subTest(command):
                self.touchstone(*command, "--ignore", "4,2,1,1", "--ignore-mask", "mask.png")
                self.touchstone(*command, "--ignore", "4,2,1,1", "--ignore", "-9,5,99,1")
                self.assertIn("(3, 5)", self.said(*command, "--ignore", "4,0,9,9", status=1))
                self.assertIn("(4, 2)", self.said(*command, "--ignore-mask", "mask.png", status=1))

    def test_a_gpu_s_run_leaves_them_out_too(self):
        if not self.json("devices")["vulkan"]:
            self.skipTest("there is no Vulkan device")
        words = ["test", "--device", "vulkan", "--ignore", "4,2,1,1"]
        self.assertIn("(3, 5)", self.said(*words, status=1))
        self.assertEqual(self.json(*words, "--ignore-mask", "mask.png")["cases"][0]["ignored"], 2)

    def test_regions_that_make_no_sense_never_pass(self):
        self.add_mask("small.png", (0, 0), size=4)
        for command in self.comparisons():
            for options, cause in [
                ("--ignore 0,0,8,8", "nothing to compare"),
                ("--ignore 8,0,4,4", "covers no pixel"),
                ("--ignore 1,2,3", "X,Y,WIDTH,HEIGHT"),
                ("--ignore-mask small.png", "small.png: expected a mask of 8x8"),
                ("--ignore-mask gone.png", "gone.png"),
            ]:
                with self.subTest([*command, options]):
                    self.assertIn(cause, self.said(*command, *options.split(), status=2))

    def test_the_options_add_to_a_file_s_regions(self):
        self.write("scenes/a.frame.json", frame() | {"ignore": ["../mask.png"]})
        for command in list(self.comparisons())[1:]:
            with self.subTest(command):
                self.touchstone(*command, status=1)
                self.touchstone(*command, "--ignore", "4,2,1,1")

    def test_a_supersampled_scene_s_regions_cover_every_sample(self):
        scene = frame() | {"finish": {"supersample": 2}}
        self.write("scenes/a.frame.json", scene | {"ignore": [[2, 1, 1, 1], [1, 2, 1, 1]]})
        self.touchstone("verify", "scenes/a.frame.json", "shots/a.png")
        self.touchstone("render", "scenes/a.frame.json", "-o", "golden/a.png")
        self.touchstone("test", "--shots", "shots")

    def test_a_capture_keeps_its_regions(self):
        self.write("scenes/a.frame.json", frame() | {"ignore": ["../mask.png", [4, 2, 1, 1]]})
        self.touchstone("capture", "scenes/a.frame.json", "-o", "kept/a.frame.json")
        (self.root / "mask.png").unlink()
        self.touchstone("verify", "kept/a.frame.json", "shots/a.png")

    def test_no_output_replaces_a_mask(self):
        mask = (self.root / "mask.png").read_bytes()
        self.write("masked.frame.json", frame() | {"ignore": ["mask.png"]})
        for command in [
            "diff golden/a.png drawn.png --ignore-mask mask.png -o mask.png",
            "verify scenes/a.frame.json shots/a.png --ignore-mask mask.png --report mask.png",
            "render masked.frame.json -o mask.png",
        ]:
            self.assertIn("mask.png", self.touchstone(*command.split(), status=2).stderr)
        self.assertEqual((self.root / "mask.png").read_bytes(), mask)


if __name__ == "__main__":
    unittest.main()
