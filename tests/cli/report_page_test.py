"""The HTML report, in a browser."""

import shutil
import sys
import unittest

from browser import CHROMIUM, Browser
from workspace import ODD_NAMES, Workspace, frame, frame_pixels, png

HOSTILE = "</script><img src=x onerror=alert(1)><!--"


class Page(Workspace):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def tearDown(self):
        self.assertEqual(self.browser.problems(), [])

    def add_case(self, name, drawn="#804020", draw_name="quad"):
        self.write(f"scenes/{name}.frame.json", frame(drawn, draw_name))
        self.write(f"golden/{name}.png", png(frame_pixels()))

    def open_report(self, *words):
        """Opens the page with no other file left for it to lean on."""
        self.touchstone("test", *words, status=1)
        page = shutil.move(self.root / "touchstone-out/report.html", self.root / f"{self.root.name}.html")
        for folder in ["touchstone-out", "golden", "scenes"]:
            shutil.rmtree(self.root / folder)
        self.browser.open(page)
        self.wait_for_pictures()

    def wait_for_pictures(self):
        self.browser.wait_for("document.querySelector('#stage canvas')")

    def values(self):
        cells = self.browser.texts("#values td")
        return {cells[i]: [int(cell) for cell in cells[i + 1:i + 5]] for i in range(5, len(cells), 5)}

    def shown_color(self, right):
        """On the first pane, at an offset from its middle."""
        return self.browser.evaluate(f"""(() => {{
            const pane = document.querySelector("#stage canvas");
            return [...pane.getContext("2d").getImageData(pane.width / 2 + {right}, pane.height / 2, 1, 1).data];
            }})()""")

    def test_pixel_values_are_exact_even_where_alpha_is_low(self):
        self.add_case("a", "#81422301")
        self.open_report()
        self.assertEqual(self.browser.texts("#position"), ["Pixel (1, 1), the worst"])
        self.assertEqual(self.values(), {"expected": [128, 64, 32, 255], "actual": [129, 66, 35, 1],
                                         "change": [1, 2, 3, -254]})
        self.browser.press("ArrowLeft")
        self.assertEqual(self.values()["actual"], [0, 0, 0, 255])
        self.browser.click("#stage canvas", 5, -5)
        self.assertEqual(self.browser.texts("#position"), ["Pixel (4, 3)"])

    def test_each_view_shows_its_pictures(self):
        self.add_case("a", "#00ff00")
        self.open_report()
        expected, actual = [128, 64, 32, 255], [0, 255, 0, 255]
        for key, left, right in [("2", [255, 0, 0, 255], [255, 0, 0, 255]), ("3", expected, expected),
                                 ("4", actual, actual), ("5", expected, actual)]:
            self.browser.press(key)
            self.assertEqual([self.shown_color(-20), self.shown_color(20)], [left, right])
        self.browser.click("#slider", 100)
        self.assertEqual(self.shown_color(20), expected)
        self.browser.press("6")
        for caption in ["Actual", "Expected"]:
            self.browser.wait_for(f"document.querySelector('figcaption').textContent == '{caption}'")

    def test_names_stay_text(self):
        for name in ODD_NAMES:
            self.add_case(name, "#ffffff", HOSTILE)
        self.open_report()
        self.assertCountEqual(self.browser.texts(".row span"), ODD_NAMES)
        self.assertIn(HOSTILE, self.browser.texts("#summary")[0])
        self.assertEqual(self.browser.evaluate("document.images.length"), 0)

    def test_a_shot_shows_its_bounds_and_blame_and_no_approval(self):
        self.add_case("a")
        shot = frame_pixels()
        shot[2][4] = (128, 90, 32, 255)
        self.write("shots/a.png", png(shot))
        self.open_report("--shots", "shots")
        values = self.values()
        self.assertTrue(values["at least"][1] <= 64 <= values["at most"][1] < values["actual"][1])
        self.assertEqual(self.browser.texts("#values .off"), ["90"])
        self.assertEqual(self.browser.texts("#blame td")[2:], ["[0] quad", "1"])
        self.assertEqual(self.browser.texts("#command"), [])

    def test_a_thousand_cases_list_failures_first_and_can_be_reviewed_by_keyboard(self):
        for number in range(1000):
            self.add_case(f"case-{number}", "#ffffff" if number % 10 == 9 else "#804020")
        self.open_report()
        self.assertEqual(self.browser.texts(".row span")[98:101], ["case-989", "case-999", "case-0"])
        self.browser.press("x", "j", "j", "k", "x")
        self.assertEqual(self.browser.texts("#command"), ["touchstone approve case-19"])
        self.browser.evaluate("addEventListener('copy', (event) => window.copied = event.target.value)")
        self.browser.press("c")
        self.assertEqual(self.browser.evaluate("window.copied"),
                         "touchstone approve case-9\ntouchstone approve case-19")
        self.browser.press("/", *"e-55", "Enter")
        self.assertEqual(len(self.browser.texts(".row")), 11)
        self.browser.click("#groups .failed")
        self.assertEqual(self.browser.texts(".row span"), ["case-559"])


if __name__ == "__main__":
    if not CHROMIUM:
        print("skipped: chromium is not on the PATH")
        sys.exit(77)
    unittest.main()
