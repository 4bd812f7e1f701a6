"""The list of cases: rows, the filter, links and Accept marks."""

from urllib.parse import quote

from report import Report
from workspace import ODD_NAMES, frame, frame_pixels, png

MARKUP = "</script><img src=x onerror=alert(1)><!--"


class List(Report):
    def names(self):
        return self.browser.texts(".row span")

    def filter(self, text):
        self.browser.press("/", *text, "Enter")

    def follow(self, link):
        self.browser.evaluate(f"""new Promise((done) => {{
            addEventListener("hashchange", () => done());
            location.hash = "{link}";
            }})""")

    def test_names_stay_text(self):
        for name in ODD_NAMES:
            self.add_case(name, "#ffffff", MARKUP)
        self.open_report()
        self.assertCountEqual(self.names(), ODD_NAMES)
        self.assertIn(MARKUP, self.text("#summary"))
        self.assertEqual(self.browser.evaluate("document.images.length"), 0)

    def test_a_thousand_cases_list_failures_first_and_can_be_reviewed_by_keyboard(self):
        for number in range(1000):
            self.add_case(f"case-{number}", "#ffffff" if number % 10 == 9 else "#804020")
        self.open_report()
        self.assertEqual(self.names()[98:101], ["case-989", "case-999", "case-0"])
        self.browser.press("x", "j", "j", "k", "x")
        self.assertRegex(self.text("#command"), "^touchstone approve.* case-19$")
        self.browser.evaluate(
            "addEventListener('copy', (event) => self.copied = event.target.value)"
        )
        self.browser.press("c")
        self.assertRegex(self.browser.evaluate("copied"), r"^touch.* case-9\ntouch.* case-19$")
        self.filter("e-55")
        self.assertEqual(len(self.names()), 11)
        self.browser.click("#groups .failed")
        self.assertEqual(self.names(), ["case-559"])

    def test_rows_say_why_they_failed_and_the_filter_finds_that(self):
        self.add_case("a", "#ffffff")
        self.write("scenes/b.frame.json", frame())
        self.add_case("c")
        self.write("golden/c.png", png(frame_pixels(size=4)))
        self.add_case("d")
        self.open_report()
        reasons = self.browser.texts(".row .reason")
        for reason, words in zip(reasons, ["36 of 64 pixels", "missing", "size"], strict=True):
            self.assertIn(words, reason)
        for text, names in [("failed", "abc"), ("passed", "d"), ("wrong size", "c"), ("36", "a")]:
            self.filter(text)
            self.assertEqual(self.names(), list(names))

    def test_goldens_with_no_scene_are_listed(self):
        self.add_case("a")
        self.write("golden/old/hud.png", png(frame_pixels()))
        self.open_report(status=0)
        self.assertEqual(self.text("#groups .leftover"), "No scene 1")
        self.assertIn("old/hud", self.text(".row.leftover span"))
        self.assertIn("has no scene", self.text("#summary"))

    def test_a_link_shows_its_case_whatever_the_filter(self):
        for name in ["a", *ODD_NAMES, "b+c"]:
            self.add_case(name, "#ffffff" if name == "a" else "#804020")
        self.open_report()
        for name in ODD_NAMES:
            self.browser.click("#groups .failed")
            self.follow(quote(f"software/{name}", safe=""))
            self.assertEqual(
                [self.text("#name"), self.text("[aria-current=true] span")], [name] * 2
            )
        self.filter("nothing")
        self.follow("software/b+c")
        self.assertEqual(self.text("#name"), "b+c")

    def test_a_link_to_no_case_says_so_and_shows_no_other(self):
        self.add_case("a", "#ffffff")
        self.open_report()
        self.follow("software/100%")
        self.assertIn('no case "software/100%"', self.text("#nothing"))
        self.browser.open(self.page.as_uri() + "#software%2Fgone")
        self.assertIn('no case "software/gone"', self.text("#nothing"))
        self.assertEqual(self.text("#name"), "")
        self.browser.press("j")
        self.assertEqual([self.text("#name"), self.text("#nothing")], ["a", ""])

    def test_accept_marks_outlast_a_reload_but_not_a_new_picture(self):
        for name in "abc":
            self.add_case(name, "#ffffff")
        self.open_report()
        self.browser.press("x", "j", "x")
        self.browser.open(self.page.as_uri())
        self.assertEqual(self.browser.texts(".accepted span"), ["a", "b"])
        self.assertTrue(self.browser.evaluate("document.getElementById('accept').checked"))
        self.add_case("a", "#ff00ff")
        self.add_case("b", "#ffffff")
        self.open_report()
        self.assertEqual(self.browser.texts(".accepted span"), ["b"])
        self.browser.click("#clear-selection")
        self.browser.open(self.page.as_uri())
        self.assertEqual(self.browser.texts(".accepted"), [])
