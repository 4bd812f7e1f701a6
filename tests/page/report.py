"""A folder in which a test makes a report and opens it."""

import shutil

from workspace import Workspace, frame, frame_pixels, png

BROWN = (128, 64, 32, 255)
PANE = "#stage canvas"


class Report(Workspace):
    browser = None

    def setUp(self):
        super().setUp()
        self.browser.resize(1400, 900)
        self.page = self.root / "report.html"

    def tearDown(self):
        self.assertEqual(self.browser.problems(), [])

    def add_case(self, name, drawn="#804020", draw_name="quad"):
        self.write(f"scenes/{name}.frame.json", frame(drawn, draw_name))
        self.write(f"golden/{name}.png", png(frame_pixels()))

    def add_dotted_case(self, size, dots, **keys):
        """All brown, but its golden has a white pixel at each of `dots`."""
        clear = {"clear": {"color": "#804020"}}
        self.write("scenes/a.frame.json", {"frame": 1, "size": size, "draws": [clear], **keys})
        white = [{"clear": {"color": "#ffffff", "rect": [x, y, 1, 1]}} for x, y in dots]
        self.write("dots.frame.json", {"frame": 1, "size": size, "draws": [clear, *white]})
        self.touchstone("render", "dots.frame.json", "-o", "golden/a.png")

    def open_report(self, *words, status=1):
        """Opens the page with no other file left for it to lean on."""
        self.touchstone("test", *words, status=status)
        shutil.move(self.root / "touchstone-out/report.html", self.page)
        for folder in ["touchstone-out", "golden", "scenes"]:
            shutil.rmtree(self.root / folder, ignore_errors=True)
        self.browser.open(self.page.as_uri())
        if status == 1:
            self.wait_for_pictures()

    def wait_for_pictures(self):
        self.browser.wait_for(f"document.querySelector('{PANE}')")
        self.browser.settle()

    def text(self, selector):
        return "\n".join(self.browser.texts(selector))

    def values(self):
        cells = self.browser.texts("#values td")
        rows = [cells[i : i + 5] for i in range(5, len(cells), 5)]
        return {label: [int(cell) for cell in numbers] for label, *numbers in rows}

    def shown_color(self, right):
        """On the first pane, at an offset from its middle."""
        color = self.browser.evaluate(f"""(() => {{
            const pane = document.querySelector("{PANE}");
            const place = [pane.width / 2 + {right}, pane.height / 2];
            return [...pane.getContext("2d").getImageData(...place, 1, 1).data];
            }})()""")
        return tuple(color)

    def area_of(self, condition, pane=0):
        """The count and box of a pane's pixels whose r, g, b and a meet `condition`."""
        return self.browser.evaluate(f"""(() => {{
            const pane = document.querySelectorAll("{PANE}")[{pane}];
            const {{width, height}} = pane;
            const {{data}} = pane.getContext("2d").getImageData(0, 0, width, height);
            const area = {{count: 0, left: width, top: height, right: 0, bottom: 0, width, height}};
            for (let y = 0, i = 0; y < height; ++y) {{
              for (let x = 0; x < width; ++x) {{
                const r = data[i++], g = data[i++], b = data[i++], a = data[i++];
                if (!({condition})) continue;
                area.count += 1;
                area.left = Math.min(area.left, x);
                area.top = Math.min(area.top, y);
                area.right = Math.max(area.right, x + 1);
                area.bottom = y + 1;
              }}
            }}
            return area;
            }})()""")
