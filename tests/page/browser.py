"""What a test does in a browser, with real key, mouse and touch events."""

import abc
import json
import tempfile


class Browser(abc.ABC):
    """Chromium and Firefox take commands of one shape, but not the same commands."""

    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self.process = None
        self.events = []

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.terminate()
            self.process.wait()
        self.profile.cleanup()

    @abc.abstractmethod
    def start(self): ...

    @abc.abstractmethod
    def send(self, request): ...

    @abc.abstractmethod
    def receive(self): ...

    @abc.abstractmethod
    def navigate(self, address): ...

    @abc.abstractmethod
    def resize(self, width, height, ratio=1): ...

    @abc.abstractmethod
    def run_script(self, expression):
        """Awaits an expression that gives a string."""

    @abc.abstractmethod
    def problems(self):
        """Exceptions, dialogs and blocked requests since the page was opened."""

    @abc.abstractmethod
    def press(self, *keys, shift=False): ...

    @abc.abstractmethod
    def drag(self, *path):
        """Presses the mouse at the first point, and lets go at the last."""

    @abc.abstractmethod
    def touch(self, *paths):
        """The same with a finger for each path."""

    @abc.abstractmethod
    def scroll(self, point, down): ...

    @abc.abstractmethod
    def capture(self):
        """The window as a PNG, in base 64."""

    def call(self, method, **params):
        self.send({"id": 1, "method": method, "params": params})
        while "id" not in (reply := self.receive()):
            self.events.append(reply)
        if "result" not in reply:
            raise AssertionError(f"{method}: {reply}")
        return reply["result"]

    def open(self, address):
        """Loads the page afresh, even if it is open."""
        self.navigate("about:blank")
        self.events.clear()
        self.navigate(address)

    def evaluate(self, expression):
        script = f"(async () => JSON.stringify(await ({expression}) ?? null))()"
        return json.loads(self.run_script(script))

    def wait_for(self, condition):
        self.evaluate(f"""(async () => {{
            for (let tries = 0; !({condition}); ++tries) {{
              if (tries > 3000) throw Error("never came true");
              await new Promise((resolve) => setTimeout(resolve, 10));
            }}}})()""")

    def settle(self):
        """Waits until the page has been laid out and drawn."""
        self.evaluate("new Promise((f) => requestAnimationFrame(() => requestAnimationFrame(f)))")

    def texts(self, selector):
        """Of the visible elements that match."""
        return self.evaluate(f"""[...document.querySelectorAll({json.dumps(selector)})]
            .filter((node) => node.checkVisibility()).map((node) => node.textContent)""")

    def box(self, selector):
        node = f"document.querySelector({json.dumps(selector)})"
        return self.evaluate(f"{node}.getBoundingClientRect()")

    def point(self, selector, right=0, down=0):
        """At an offset from the element's middle."""
        box = self.box(selector)
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        return round(x + right), round(y + down)

    def click(self, selector, right=0, down=0):
        self.drag(self.point(selector, right, down))

    def colors_on_screen(self, selector):
        """The distinct colors that a screenshot has within the element."""
        return self.evaluate(f"""(async () => {{
            const image = new Image();
            image.src = "data:image/png;base64,{self.capture()}";
            await image.decode();
            const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
            context.drawImage(image, 0, 0);
            const box = document.querySelector({json.dumps(selector)}).getBoundingClientRect();
            const inner = [box.x + 2, box.y + 2, box.width - 4, box.height - 4];
            const {{data}} = context.getImageData(...inner.map((v) => v * devicePixelRatio));
            return [...new Set(new Uint32Array(data.buffer))]
              .map((word) => [word & 255, word >> 8 & 255, word >> 16 & 255]);
            }})()""")
