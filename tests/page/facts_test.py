"""What the page says of a case and of a pixel."""

from report import BROWN, PANE, Report
from workspace import frame, frame_pixels, png

STRIPE = "r > 200 && g > 150 && b < 60"


class Facts(Report):
    def add_shot(self):
        self.add_case("a")
        shot = frame_pixels()
        shot[2][4] = (128, 90, 32, 255)
        self.write("shots/a.png", png(shot))

    def test_pixel_values_are_exact_even_where_alpha_is_low(self):
        self.add_case("a", "#81422301")
        self.open_report()
        self.assertEqual(self.text("#position"), "Pixel (1, 1), the worst")
        self.assertEqual(
            self.values(),
            {"expected": list(BROWN), "actual": [129, 66, 35, 1], "change": [1, 2, 3, -254]},
        )
        self.browser.press("ArrowLeft")
        self.assertEqual(self.values()["actual"], [0, 0, 0, 255])
        self.browser.click(PANE, 5, -5)
        self.assertEqual(self.text("#position"), "Pixel (4, 3)")

    def test_a_difference_in_16_bits_is_shown_in_16_bits(self):
        self.add_case("a")
        golden = [[[257 * value for value in pixel] for pixel in row] for row in frame_pixels()]
        golden[3][2][1] -= 70
        self.write("golden/a.png", png(golden, bits=16))
        self.open_report()
        self.assertEqual(self.values()["expected"], golden[3][2])
        self.assertEqual(self.values()["change"], [0, 70, 0, 0])

    def test_a_shot_shows_its_bounds_and_blame_and_no_approval(self):
        self.add_shot()
        self.open_report("--shots", "shots")
        values = self.values()
        self.assertTrue(values["at least"][1] <= 64 <= values["at most"][1] < values["actual"][1])
        self.assertEqual(self.text("#values .off"), "90")
        self.assertEqual(self.browser.texts("#blame td")[2:], ["[0] quad", "1"])
        self.assertEqual(self.text("#command"), "")

    def test_blame_goes_back_through_a_copy_and_its_history_names_the_pass(self):
        self.add_shot()
        textures = {"screen": {"target": "color", "size": [8, 8]}}
        draws = [
            {"pass": {"name": "radar", "color": "screen"}},
            *frame()["draws"],
            {"pass": "main"},
            {"copy": {"source": "screen"}},
        ]
        self.write("scenes/a.frame.json", {**frame(), "textures": textures, "draws": draws})
        self.open_report("--shots", "shots")
        self.assertEqual(self.browser.texts("#blame td")[2:], ["[1] quad, in pass radar", "1"])
        self.assertIn('from (4, 2) of pass 1 "radar"', self.text("#history"))

    def test_a_shot_shows_each_cause_and_what_they_leave_unexplained(self):
        bands = [("#804020", [0, 0, 32, 9]), ("#10a0f0", [0, 9, 20, 23])]
        draws = [{"clear": {"color": color, "rect": rect}} for color, rect in bands]
        self.write("scenes/a.frame.json", {"frame": 1, "size": [32, 32], "draws": draws})
        self.touchstone("render", "scenes/a.frame.json", "-o", "golden/a.png")
        low = [(240, 160, 16, 255)] * 20 + [(0, 0, 0, 255)] * 12
        shot = [low] * 23 + [[(32, 64, 128, 255)] * 32] * 8 + [[(32, 64, 128, 255)] * 31 + [low[0]]]
        self.write("shots/a.png", png(shot))
        self.open_report("--shots", "shots")
        for words in ["flipped", "red and blue", "unexplained: 1 pixel"]:
            self.assertIn(words, self.text("#summary"))
        self.assertIn("purple has a cause", self.text("#stage"))
        self.browser.press("n")
        self.assertEqual(self.text("#spot"), "Spot 1 of 1: 1 pixel")
        self.assertIn("(31, 31)", self.text("#position"))

    def test_a_supersampled_history_is_of_the_sample_to_blame(self):
        wire = [
            [x, y, 0, 1, "#ffffff"] for x, y in [(5.5, 3.5), (6.5, 3.5), (6.5, 4.5), (5.5, 4.5)]
        ]
        draws = [{"name": "wire", "primitive": "fan", "vertices": wire}]
        scene = {"frame": 1, "size": [16, 16], "finish": {"supersample": 2}, "draws": draws}
        self.write("scenes/a.frame.json", scene)
        self.write("golden/a.png", png(frame_pixels((0, 0, 0, 255))))
        self.open_report()
        self.assertEqual(self.text("#position"), "Pixel (3, 2), the worst")
        self.assertIn("(3, 2)", self.text("#history-title"))
        self.assertIn("pixel (6, 4)", self.text("#history-note"))
        self.assertIn('"wire"', self.text("#history"))

    def test_a_long_history_says_what_it_leaves_out(self):
        self.add_case("a")
        scene = frame("#ffffff")
        self.write("scenes/a.frame.json", scene | {"draws": scene["draws"] * 5000})
        self.open_report()
        self.assertRegex(self.text("#history"), r"\n\.\.\. 4\d\d\d steps left out \.\.\.\n")
        self.assertLess(len(self.text("#history")), 100_000)

    def test_ignored_regions_are_striped_and_have_no_failing_spots(self):
        self.add_dotted_case([40, 20], [(3, 3), (30, 10)], ignore=[[0, 0, 10, 20]])
        self.open_report()
        self.assertIn("200", self.text("#summary"))
        self.assertEqual(self.text("#spot"), "1 failing spot")
        self.browser.press("4")
        picture, stripes = self.area_of("a > 0"), self.area_of(STRIPE)
        self.assertEqual(stripes["left"], picture["left"])
        self.assertEqual(
            4 * (stripes["right"] - stripes["left"]), picture["right"] - picture["left"]
        )
        self.browser.press(*["ArrowLeft"] * 21, "m")
        self.assertEqual(self.text("#position"), "Pixel (9, 10), ignored")
        self.assertEqual(self.area_of(STRIPE)["count"], 0)

    def test_a_pass_says_how_much_it_ignored(self):
        self.add_dotted_case([40, 20], [(3, 3)], ignore=[[0, 0, 10, 20]])
        self.open_report(status=0)
        self.assertIn("200 pixels ignored", self.text(".row"))
        self.assertRegex(self.text("#summary"), "200.* ignored|ignored.* 200")

    def test_the_gpu_and_its_driver_are_named(self):
        self.add_case("a")
        if not self.json("devices")["vulkan"]:
            self.skipTest("there is no Vulkan device")
        self.open_report("--device", "vulkan", status=0)
        self.assertRegex(self.text("#gpus"), r"\d")
        self.assertIn(self.text("#gpus"), self.text("#about"))
