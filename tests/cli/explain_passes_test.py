"""`explain` and blame in a frame with passes, copies and stencil."""

import unittest

from workspace import Workspace, png


def quad(color="#ffffff", uv=1, **state):
    """Covers 8x8 pixels, over which u and v run from 0 to `uv`."""
    corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
    vertices = [[8 * u - 0.5, 8 * v - 0.5, 0.5, 1, color, uv * u, uv * v] for u, v in corners]
    return {"primitive": "fan", "vertices": vertices, **state}


class Passes(Workspace):
    def setUp(self):
        super().setUp()
        self.write_frame(
            {"pass": {"name": "screen", "color": "screen"}},
            quad("#204080", name="radar"),
            {"pass": {"name": "mask", "depth": "@depth"}},
            {"clear": {"stencil": 3, "depth": 0.25}},
            {"pass": "main"},
            quad(
                texture="screen", stencil={"compare": "equal", "reference": 3, "pass": "increment"}
            ),
            quad(stencil={"compare": "equal", "reference": 3, "fail": "zero"}),
            {"copy": {"source": "screen", "rect": [4, 4, 2, 2], "to": [0, 1]}},
        )

    def write_frame(self, *draws):
        textures = {"screen": {"target": "color", "size": [8, 8], "mips": True}}
        frame = {"frame": 1, "size": [8, 8], "textures": textures, "draws": draws}
        self.write("scenes/a.frame.json", frame)

    def explain(self, *words, status=0):
        return self.touchstone("explain", "scenes/a.frame.json", "1", "2", *words, status=status)

    def explained(self, *words):
        return self.json("explain", "scenes/a.frame.json", "1", "2", *words)

    def test_words_give_the_pass_the_stencil_and_what_was_read(self):
        lines = self.explain().stdout.splitlines()
        wanted = [
            "in pass 3:",
            "draw 5, primitive 1: written",
            "  stencil 3 -> 4",
            '          read at (1.5, 2.5) of pass 1 "screen"',
            "draw 6, primitive 1: failed stencil test",
            "  stencil 4 -> 0",
            'copy 7, from (5, 5) of pass 1 "screen"',
        ]
        self.assertEqual([line for line in lines if line in wanted], wanted)

    def test_json_gives_the_same(self):
        printed = self.explained()
        written, failed, copied = printed["steps"]
        self.assertEqual(printed["passes"], ["", "screen", "mask", ""])
        self.assertEqual((written["pass"], written["stencil"]), (3, {"before": 3, "after": 4}))
        self.assertEqual((written["texture"]["at"], written["texture"]["pass"]), ([1.5, 2.5], 1))
        self.assertEqual(failed["outcome"], "failed_stencil_test")
        self.assertEqual((copied["outcome"], copied["stencil"]), ("copied", None))
        self.assertEqual(copied["copy"], {"at": [5, 5], "pass": 1})

    def test_a_frame_of_one_pass_names_none_and_shows_a_mix_of_levels(self):
        self.write_frame(quad(uv=2**1.25, texture="screen", filter="trilinear"))
        texture = self.explained()["steps"][0]["texture"]
        self.assertEqual((texture["level"], texture["pass"]), (1, None))
        self.assertAlmostEqual(texture["coarser_share"], 0.25, delta=0.001)
        words = self.explain().stdout
        self.assertRegex(words, r"with 2(5|4\.9\d|5\.0\d)% of level 2")
        self.assertNotRegex(words, "pass|stencil")

    def test_a_pass_is_followed_by_name_or_number(self):
        printed = self.explained("--pass", "screen")
        self.assertEqual([step["name"] for step in printed["steps"]], ["radar"])
        self.assertEqual(printed["color"], [32, 64, 128, 255])
        self.assertLessEqual(printed["bounds"]["low"][2], 128)
        self.assertIn(printed["bounds"]["high"][2], (128, 129))
        self.assertEqual(self.explained("--pass", "1"), printed)
        self.assertEqual(self.explained("--pass", "main"), self.explained())

    def test_a_depth_target_has_no_color(self):
        words = self.explain("--pass", "mask").stdout
        self.assertIn('in pass 2 "mask":\nclear 3\n  depth   0 -> 0.25\n  stencil 0 -> 3\n', words)
        self.assertTrue(words.endswith("pixel (1, 2) is at depth 0.25, with stencil 0\n"), words)
        self.assertNotIn("bounds", words)

    def test_an_unknown_or_ambiguous_pass_is_refused(self):
        for name in ["sky", "4", "-1", "1x", ""]:
            self.assertIn(
                'expected "main", "screen", "mask", or a number from 0 to 3',
                self.explain("--pass", name, status=2).stderr,
            )
        self.write_frame(*({"pass": {"name": "a", "color": name}} for name in ["screen", "@color"]))
        self.assertIn('1 and 2 are both called "a"', self.explain("--pass", "a", status=2).stderr)

    def test_blame_names_a_copy(self):
        rows = [[(32, 64, 128, 255)] * 8 for _ in range(8)]
        rows[2][1] = (200, 64, 128, 255)
        self.write("golden/a.png", png(rows))
        self.assertIn("written by command 7, a copy", self.touchstone("test", status=1).stdout)
        verify = ("verify", "scenes/a.frame.json", "golden/a.png")
        self.assertIn("blame: copy 7, 1 pixel", self.touchstone(*verify, status=1).stdout)
        self.assertEqual(
            self.json(*verify, status=1)["blame"],
            [{"draw": 7, "name": "", "pixels": 1, "kind": "copy"}],
        )


if __name__ == "__main__":
    unittest.main()
