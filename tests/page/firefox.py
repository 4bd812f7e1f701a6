"""Drives headless Firefox by WebDriver BiDi, over a WebSocket on the loopback interface."""

import base64
import json
import os
import pathlib
import shutil
import socket
import struct
import subprocess
import time

from browser import Browser

# Firefox is to use the network for nothing.
PREFERENCES = {
    "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}
KEYS = {
    "Enter": "\ue006",
    "Shift": "\ue008",
    "ArrowLeft": "\ue012",
    "ArrowUp": "\ue013",
    "ArrowRight": "\ue014",
    "ArrowDown": "\ue015",
}


def pointer(name, kind, path):
    first, *rest = [{"type": "pointerMove", "x": x, "y": y} for x, y in path]
    down, up = ({"type": action, "button": 0} for action in ["pointerDown", "pointerUp"])
    source = {"type": "pointer", "id": name, "parameters": {"pointerType": kind}}
    return source | {"actions": [first, down, *rest, up]}


class Firefox(Browser):
    program = shutil.which("firefox-esr") or shutil.which("firefox")

    def start(self):
        profile = pathlib.Path(self.profile.name)
        lines = [f'user_pref("{key}", {json.dumps(value)});' for key, value in PREFERENCES.items()]
        (profile / "user.js").write_text("\n".join(lines))
        self.process = subprocess.Popen(
            [self.program, "--headless", "--profile", profile, "--remote-debugging-port=0"],
            env=os.environ | {"HOME": str(profile)},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        notice = profile / "WebDriverBiDiServer.json"
        while not (notice.exists() and notice.stat().st_size):
            if self.process.poll() is not None:
                raise EOFError("Firefox has stopped")
            time.sleep(0.05)
        self.connect(json.loads(notice.read_text())["ws_port"])
        self.call("session.new", capabilities={})
        self.call("session.subscribe", events=["log", "browsingContext.userPromptOpened"])
        self.context = self.call("browsingContext.create", type="tab")["context"]

    def connect(self, port):
        with socket.create_connection(("127.0.0.1", port)) as connection:
            self.stream = connection.makefile("rwb")
        self.stream.write(
            f"GET /session HTTP/1.1\r\nHost: 127.0.0.1:{port}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {base64.b64encode(os.urandom(16)).decode()}\r\n\r\n".encode()
        )
        self.stream.flush()
        while self.stream.readline().strip():
            pass

    def send(self, request):
        # One text frame, masked with ones. Its length must take as few bytes as it can.
        text = json.dumps(request).encode().ljust(126)
        layout, code = (">BBHI", 0xFE) if len(text) < 1 << 16 else (">BBQI", 0xFF)
        self.stream.write(struct.pack(layout, 0x81, code, len(text), 0xFFFFFFFF))
        self.stream.write(bytes(byte ^ 0xFF for byte in text))
        self.stream.flush()

    def receive(self):
        _, length = self.stream.read(2)
        if length >= 126:
            length = int.from_bytes(self.stream.read(2 if length == 126 else 8), "big")
        return json.loads(self.stream.read(length))

    def in_tab(self, method, **params):
        return self.call(method, context=self.context, **params)

    def navigate(self, address):
        self.in_tab("browsingContext.navigate", url=address, wait="complete")

    def resize(self, width, height, ratio=1):
        viewport = {"width": width, "height": height}
        self.in_tab("browsingContext.setViewport", viewport=viewport, devicePixelRatio=ratio)

    def run_script(self, expression):
        target = {"context": self.context}
        reply = self.call(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        if "exceptionDetails" in reply:
            raise AssertionError(f"{expression:.200}: {reply['exceptionDetails']['text']}")
        return reply["result"]["value"]

    def problems(self):
        return [event for event in self.events if event["params"].get("level", "error") == "error"]

    def perform(self, *sources):
        self.in_tab("input.performActions", actions=sources)

    def press(self, *keys, shift=False):
        strokes = [(kind, key) for key in keys for kind in ["keyDown", "keyUp"]]
        if shift:
            strokes = [("keyDown", "Shift"), *strokes, ("keyUp", "Shift")]
        actions = [{"type": kind, "value": KEYS.get(key, key)} for kind, key in strokes]
        self.perform({"type": "key", "id": "keys", "actions": actions})

    def drag(self, *path):
        self.perform(pointer("mouse", "mouse", path))

    def touch(self, *paths):
        self.perform(*(pointer(f"finger{id}", "touch", path) for id, path in enumerate(paths)))

    def scroll(self, point, down):
        action = {"type": "scroll", "x": point[0], "y": point[1], "deltaX": 0, "deltaY": down}
        self.perform({"type": "wheel", "id": "wheel", "actions": [action]})
        self.settle()

    def capture(self):
        return self.in_tab("browsingContext.captureScreenshot")["data"]
