"""Drives headless Chromium over its DevTools pipe, with real key and mouse events."""

import fcntl
import json
import os
import shutil
import subprocess
import tempfile

CHROMIUM = shutil.which("chromium") or shutil.which("google-chrome")


class Browser:
    def __init__(self):
        self.profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        their_input, self.output = os.pipe()
        self.input, their_output = os.pipe()

        def place_pipes():  # Chromium reads descriptor 3 and writes 4.
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_input, their_output)]
            for number, copy in enumerate(copies, start=3):
                os.dup2(copy, number)

        flags = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                 "--disable-background-networking", "--disable-component-update",
                 "--remote-debugging-pipe", "--window-size=1400,900",
                 f"--user-data-dir={self.profile.name}"]
        if os.geteuid() == 0:
            flags.append("--no-sandbox")
        self.process = subprocess.Popen([CHROMIUM, *flags], preexec_fn=place_pipes, close_fds=False,
                                        stderr=subprocess.DEVNULL)
        os.close(their_input)
        os.close(their_output)
        self.unread = b""
        self.events = []
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ["Page", "Runtime", "Log"]:
            self.call(f"{domain}.enable")

    def close(self):
        self.session = {}
        self.call("Browser.close")
        self.process.wait()
        self.profile.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            more = os.read(self.input, 1 << 20)
            if not more:
                raise EOFError("Chromium has stopped")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self.session}
        os.write(self.output, json.dumps(request).encode() + b"\0")
        while "id" not in (reply := self.receive()):
            pass
        return reply["result"]

    def open(self, path):
        self.events.clear()
        self.call("Page.navigate", url=path.as_uri())
        self.wait_for(f"location.pathname.endsWith({json.dumps(path.name)}) && document.readyState == 'complete'")

    def problems(self):
        """Exceptions, dialogs and blocked requests since the page was opened."""
        return [event for event in self.events
                if event.get("method") in ["Runtime.exceptionThrown", "Page.javascriptDialogOpening"]
                or event.get("params", {}).get("entry", {}).get("level") == "error"]

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise AssertionError(f"{expression}: {reply['result']['description']}")
        return reply["result"].get("value")

    def wait_for(self, condition):
        self.evaluate(f"""(async () => {{
            for (let tries = 0; !({condition}); ++tries) {{
              if (tries > 3000) throw Error("never came true");
              await new Promise((resolve) => setTimeout(resolve, 10));
            }}}})()""")

    def texts(self, selector):
        """Of the visible elements that match."""
        return self.evaluate(f"""[...document.querySelectorAll({json.dumps(selector)})]
            .filter((node) => node.checkVisibility()).map((node) => node.textContent)""")

    def press(self, *keys):
        for key in keys:
            text = {"text": key} if len(key) == 1 else {}
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key, **text)
            self.call("Input.dispatchKeyEvent", type="keyUp", key=key)

    def click(self, selector, right=0, down=0):
        """At an offset from the element's middle."""
        box = self.evaluate(f"document.querySelector({json.dumps(selector)}).getBoundingClientRect().toJSON()")
        place = {"x": box["x"] + box["width"] / 2 + right, "y": box["y"] + box["height"] / 2 + down}
        self.call("Input.dispatchMouseEvent", type="mouseMoved", **place)
        for kind in ["mousePressed", "mouseReleased"]:
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1, **place)
