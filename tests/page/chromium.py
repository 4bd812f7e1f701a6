"""Drives headless Chromium over its DevTools pipe."""

import fcntl
import json
import os
import shutil
import subprocess

from browser import Browser

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-sync
    --disable-background-networking --disable-component-update --remote-debugging-pipe"""


class Chromium(Browser):
    program = shutil.which("chromium") or shutil.which("google-chrome")

    def start(self):
        their_input, self.output = os.pipe()
        self.input, their_output = os.pipe()

        def place_pipes():  # Chromium reads descriptor 3 and writes 4.
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (their_input, their_output)]
            for number, copy in enumerate(copies, start=3):
                os.dup2(copy, number)

        command = [self.program, *FLAGS.split(), f"--user-data-dir={self.profile.name}"]
        if os.geteuid() == 0:
            command.append("--no-sandbox")
        self.process = subprocess.Popen(
            command, preexec_fn=place_pipes, close_fds=False, stderr=subprocess.DEVNULL
        )
        os.close(their_input)
        os.close(their_output)
        self.unread = b""
        self.session = {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ["Page", "Runtime", "Log"]:
            self.call(f"{domain}.enable")

    def send(self, request):
        os.write(self.output, json.dumps(request | self.session).encode() + b"\0")

    def receive(self):
        while b"\0" not in self.unread:
            more = os.read(self.input, 1 << 20)
            if not more:
                raise EOFError("Chromium has stopped")
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def navigate(self, address):
        first = len(self.events)
        self.call("Page.navigate", url=address)
        while not any(event["method"] == "Page.loadEventFired" for event in self.events[first:]):
            self.events.append(self.receive())

    def resize(self, width, height, ratio=1):
        size = {"width": width, "height": height, "deviceScaleFactor": ratio}
        self.call("Emulation.setDeviceMetricsOverride", mobile=False, **size)

    def run_script(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, awaitPromise=True)
        if "exceptionDetails" in reply:
            raise AssertionError(f"{expression:.200}: {reply['result']['description']}")
        return reply["result"]["value"]

    def problems(self):
        return [
            event
            for event in self.events
            if event["method"] in ["Runtime.exceptionThrown", "Page.javascriptDialogOpening"]
            or event["params"].get("entry", {}).get("level") == "error"
        ]

    def press(self, *keys, shift=False):
        for key in keys:
            event = {"key": key, "modifiers": 8 if shift else 0}
            text = key if len(key) == 1 else ""
            self.call("Input.dispatchKeyEvent", type="keyDown", text=text, **event)
            self.call("Input.dispatchKeyEvent", type="keyUp", **event)

    def mouse(self, kind, point, **more):
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=point[0], y=point[1], **more)

    def drag(self, *path):
        self.mouse("Moved", path[0])
        self.mouse("Pressed", path[0], button="left", clickCount=1)
        for point in path[1:]:
            self.mouse("Moved", point, button="left")
        self.mouse("Released", path[-1], button="left", clickCount=1)

    def touch(self, *paths):
        for index, points in enumerate(zip(*paths, strict=True)):
            fingers = [{"id": id, "x": x, "y": y} for id, (x, y) in enumerate(points)]
            kind = "touchMove" if index > 0 else "touchStart"
            self.call("Input.dispatchTouchEvent", type=kind, touchPoints=fingers)
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])
        self.settle()

    def scroll(self, point, down):
        self.mouse("Wheel", point, deltaX=0, deltaY=down)
        self.settle()

    def capture(self):
        return self.call("Page.captureScreenshot")["data"]
