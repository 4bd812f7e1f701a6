"""What `verify` and `test --shots` take from files and options."""

import unittest

from workspace import Workspace, frame, frame_pixels, png


def vague_frame():
    """Its texture repeats so often that any texel may be read."""
    corners = [(-1, -1), (9, -1), (9, 9), (-1, 9)]
    vertices = [[x, y, 0, 1, "#ffffff", 1e6 * x, 1e6 * y] for x, y in corners]
    draw = {"name": "haze", "primitive": "fan", "texture": "t", "filter": "point"}
    return {
        "frame": 1,
        "size": [8, 8],
        "textures": {"t": {"file": "t.png"}},
        "draws": [{**draw, "vertices": vertices}],
    }


class Verify(Workspace):
    def test_a_shot_that_proves_nothing_passes_only_if_its_file_says_so(self):
        self.write("scenes/t.png", png(frame_pixels()))
        self.write("shots/a.png", png(frame_pixels()))
        self.write("scenes/a.frame.json", vague_frame())
        verdict = self.json("verify", "scenes/a.frame.json", "shots/a.png", status=1)
        self.assertEqual((verdict["outside"], verdict["unproven_draws"][0]["name"]), (0, "haze"))
        self.assertIn("unprovable", self.touchstone("test", "--shots", "shots", status=1).stdout)
        self.write("scenes/a.frame.json", {**vague_frame(), "unprovable": True})
        self.touchstone("verify", "scenes/a.frame.json", "shots/a.png")
        self.touchstone("test", "--shots", "shots")

    def test_our_own_picture_is_named_where_its_coarser_corners_fail_it(self):
        drawn = frame()
        for corner in drawn["draws"][0]["vertices"]:
            corner[0] += 0.52  # Just past a pixel's center, and onto it once it is snapped.
        self.write("a.frame.json", drawn)
        self.touchstone("render", "a.frame.json", "-o", "own.png")
        printed = self.touchstone("verify", "a.frame.json", "own.png", status=1).stderr
        self.assertIn("--subpixel-bits 4", printed)
        self.touchstone("verify", "a.frame.json", "own.png", "--subpixel-bits", "4")
        self.write("other.png", png(frame_pixels((9, 9, 9, 255))))
        printed = self.touchstone("verify", "a.frame.json", "other.png", status=1).stderr
        self.assertEqual(printed, "")

    def test_regions_of_the_file_and_the_command_line_are_both_ignored(self):
        pixels = frame_pixels()
        pixels[2][2] = pixels[5][6] = (0, 255, 0, 255)
        self.write("shot.png", png(pixels))
        self.write("a.frame.json", {**frame(), "ignore": [[2, 2, 1, 1]]})
        self.assertEqual(self.json("verify", "a.frame.json", "shot.png", status=1)["outside"], 1)
        words = ["--ignore", "6,5,2,1", "--report", "a.html"]
        self.assertEqual(self.json("verify", "a.frame.json", "shot.png", *words)["ignored"], 3)

    def test_the_picture_of_differences_sets_unexplained_pixels_apart(self):
        scene = frame(size=16)
        scene["draws"][0]["scissor"] = [0, 0, 16, 6]
        self.write("scenes/a.frame.json", scene)
        black, red, purple = (0, 0, 0, 255), (255, 0, 0, 255), (176, 96, 255, 255)
        drawn = frame_pixels(size=16)[:6] + [[black] * 16 for _ in range(10)]
        shot = [list(row) for row in reversed(drawn)]
        shot[12][3] = (0, 255, 0, 255)
        self.write("shots/a.png", png(shot))
        self.touchstone("test", "--shots", "shots", status=1)
        marks = [[purple] * 16 for _ in range(16)]
        marks[12][3] = red
        self.write("marks.png", png(marks))
        within = ["0,0,1,16", "15,0,1,16", "0,0,16,1", "0,6,16,4", "0,15,16,1"]
        ignored = [f"--ignore={rect}" for rect in within]
        self.touchstone("diff", "marks.png", "touchstone-out/shots/a.diff.png", *ignored)

    def test_a_profile_file_may_require_one_fill_rule(self):
        corners = [(0.5, 0), (6.5, 0), (6.5, 6), (0.5, 6)]
        tied = frame()
        tied["draws"][0]["vertices"] = [[x, y, 0, 1, "#804020"] for x, y in corners]
        self.write("a.frame.json", tied)
        self.write("shot.png", png(frame_pixels()))
        words = ["verify", "a.frame.json", "shot.png"]
        self.assertEqual(self.json(*words)["fill_rule"], "bottom_left")
        self.write("gpu.json", {"profile": 1, "fill_rule": "top_left"})
        verdict = self.json(*words, "--profile", "gpu.json", status=1)
        self.assertEqual(verdict["causes"], ["fill_rule"])


if __name__ == "__main__":
    unittest.main()
