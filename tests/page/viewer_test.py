"""The panes: what they show, and moving about in them."""

from report import BROWN, PANE, Report
from workspace import frame_pixels, png

RED = "r == 255 && g == 0 && b == 0"
RING = "r > 200 && g > 60 && g < 100 && b == g"
MARKER = "r > 100 && r == g && g == b"
DOTS = [(1900, 3), (7, 500), (1000, 501), (1001, 501), (1999, 1199)]


class Viewer(Report):
    def open_large_picture(self, dots=DOTS):
        self.add_dotted_case([2000, 1200], dots)
        self.open_report()

    def position(self):
        return tuple(map(int, self.text("#position").split("(")[1].split(")")[0].split(",")))

    def assert_picture_fills_the_pane(self):
        area = self.area_of("a > 0")
        self.assertEqual(area["count"], area["width"] * area["height"])

    def assert_picture_is_whole_and_centered(self):
        area = self.area_of("r == 128 && g == 64")
        width, height = area["right"] - area["left"], area["bottom"] - area["top"]
        self.assertAlmostEqual(width / height, 2000 / 1200, delta=0.03)
        self.assertAlmostEqual(area["left"], area["width"] - area["right"], delta=5)
        self.assertAlmostEqual(area["top"], area["height"] - area["bottom"], delta=5)

    def test_each_view_shows_its_pictures(self):
        self.add_case("a", "#00ff00")
        self.open_report()
        red, green = (255, 0, 0, 255), (0, 255, 0, 255)
        views = {"2": [red, red], "3": [BROWN, BROWN], "4": [green, green], "5": [BROWN, green]}
        for key, colors in views.items():
            self.browser.press(key)
            self.assertEqual([self.shown_color(-20), self.shown_color(20)], colors)
        self.browser.click("#slider", 100)
        self.assertEqual(self.shown_color(20), BROWN)
        self.browser.press("6")
        for caption in ["Actual", "Expected"]:
            self.browser.wait_for(
                f"document.querySelector('figcaption').textContent == '{caption}'"
            )

    def test_the_line_of_the_slider_can_be_dragged(self):
        self.add_case("a", "#00ff00")
        self.open_report()
        self.browser.press("5")
        self.browser.drag(*(self.browser.point(PANE, right) for right in [2, 50, 100]))
        self.assertEqual([self.shown_color(90), self.shown_color(110)], [BROWN, (0, 255, 0, 255)])
        self.browser.touch([self.browser.point(PANE, right) for right in [110, 50, 0, -100]])
        self.assertEqual([self.shown_color(-110), self.shown_color(-90)], [BROWN, (0, 255, 0, 255)])

    def test_no_pane_is_blurred_at_any_size_of_window(self):
        # One picture of checkers for each pane to show, in colors that mix to neither.
        tints = ["#ff0000", "#0000ff"]
        squares = [
            {"clear": {"color": tints[(x + y) % 2], "rect": [x, y, 1, 1]}}
            for x in range(24)
            for y in range(24)
        ]
        self.write("scenes/a.frame.json", {"frame": 1, "size": [24, 24], "draws": squares})
        self.write("golden/a.png", png(frame_pixels(size=24)))
        self.open_report()
        for window in [(1400, 900, 1), (1333, 877, 1), (1531, 901, 1.25), (1277, 803, 1.5)]:
            self.browser.resize(*window)
            self.browser.settle()
            colors = self.browser.colors_on_screen("figure:nth-child(2) canvas")
            self.assertTrue([255, 0, 0] in colors and [0, 0, 255] in colors, window)
            mixed = [(r, g, b) for r, g, b in colors if min(r, b) > g + 12]
            self.assertEqual(mixed, [], window)

    def test_a_shrunken_picture_has_no_moire(self):
        lines = [{"clear": {"color": "#0000ff", "rect": [x, 0, 1, 999]}} for x in range(0, 4000, 4)]
        self.write("scenes/a.frame.json", {"frame": 1, "size": [4000, 999], "draws": lines})
        self.open_report()
        area = self.area_of("a == 255 && r == 0 && b > 54 && b < 74")
        self.assertGreater(area["count"], 0.95 * area["width"] ** 2 / 4)

    def test_lone_failing_pixels_show_in_a_fitted_picture_and_can_be_visited(self):
        self.open_large_picture()
        red = self.area_of(RED, pane=2)
        self.assertGreaterEqual(red["count"], 3)
        self.assertGreater(red["right"] - red["left"], 0.9 * red["width"])
        self.browser.press("4")
        self.assertGreater(self.area_of(RING)["count"], 20)
        self.browser.press("m")
        self.assertEqual(self.area_of(RING)["count"], 0)
        self.assertEqual(self.text("#spot"), "4 failing spots")
        self.browser.press("2")
        for dot in [(1900, 3), (7, 500), (1000, 501), (1999, 1199), (1900, 3)]:
            self.browser.press("n")
            self.assertEqual(self.position(), dot)
            self.assertGreater(self.area_of(RED)["count"], 100)
        self.browser.press("p", "p")
        self.assertEqual(self.text("#spot"), "Spot 3 of 4: 2 pixels")

    def test_keys_pan_and_the_marker_stays_in_view(self):
        self.open_large_picture([(1000, 600)])
        self.browser.press("2", "w", "+", "+", *["ArrowRight"] * 12, *["ArrowUp"] * 8)
        self.assertEqual(self.position(), (1012, 592))
        self.assertGreater(self.area_of(MARKER)["count"], 200)
        self.browser.press("w")
        before = self.area_of(RED)
        self.browser.press("ArrowLeft", shift=True)
        self.assertGreater(self.area_of(RED)["left"], before["left"] + before["width"] / 5)
        self.browser.press(*["ArrowDown"] * 5, shift=True)
        self.assertGreater(self.area_of(MARKER)["count"], 200)

    def test_no_drag_or_zoom_loses_the_picture(self):
        self.open_large_picture()
        self.browser.press("4", "+", "+")
        start = self.browser.point(PANE)
        for _ in range(8):
            self.browser.drag(start, (start[0] + 400, start[1] - 200))
        self.assert_picture_fills_the_pane()
        self.browser.press(*"-----")
        self.assert_picture_is_whole_and_centered()
        self.browser.scroll(self.browser.point(PANE, 300, 100), -900)
        self.assert_picture_fills_the_pane()
        self.browser.scroll(self.browser.point(PANE, -300, -200), 3000)
        self.assert_picture_is_whole_and_centered()

    def test_a_phone_can_swipe_and_pinch(self):
        self.browser.resize(390, 844, 2)
        self.open_large_picture()
        self.assertLessEqual(self.browser.evaluate("document.documentElement.scrollWidth"), 390)
        self.browser.press("4")
        self.browser.evaluate(f"document.querySelector('{PANE}').scrollIntoView()")
        x, y = self.browser.point(PANE)
        self.browser.touch([(x + 150 - 60 * i, y) for i in range(6)])
        self.assert_picture_is_whole_and_centered()
        self.browser.touch(*([(x + side * 20 * i, y) for i in range(1, 8)] for side in [-1, 1]))
        self.assert_picture_fills_the_pane()
        self.browser.touch([(x, y - 200 + 100 * i) for i in range(5)])
        self.assert_picture_fills_the_pane()
