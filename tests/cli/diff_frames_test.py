"""`diff` on animations, whose files are put together here from still ones."""

import struct
import unittest
import zlib

from workspace import Workspace, frame, png


def chunk(kind, data):
    return kind + struct.pack("<I", len(data)) + data


def three_bytes(*numbers):
    return b"".join(number.to_bytes(3, "little") for number in numbers)


class Frames(Workspace):
    def still(self, extension, color):
        self.write("a.frame.json", frame(color))
        name = f"still.{extension}"
        self.touchstone("render", "a.frame.json", "-o", name)
        return (self.root / name).read_bytes()

    def webp(self, name, colors, milliseconds=40):
        body = chunk(b"VP8X", b"\2\0\0\0" + three_bytes(7, 7)) + chunk(b"ANIM", bytes(6))
        for color in colors:
            place = three_bytes(0, 0, 7, 7, milliseconds) + b"\2"
            body += chunk(b"ANMF", place + self.still("webp", color)[12:])
        return self.write(name, chunk(b"RIFF", b"WEBP" + body))

    def test_every_frame_of_a_webp_counts_and_so_does_its_time(self):
        first = self.webp("a.webp", ["#102030", "#405060"])
        self.assertEqual(self.json("diff", first, first)["parts"], 2)
        found = self.json("diff", first, self.webp("b.webp", ["#102030", "#405061"]), status=1)
        self.assertEqual((found["differing"], found["worst"]["part"]), (36, "frame 2"))
        found = self.json("diff", first, self.webp("b.webp", ["#102030", "#405060"], 50), status=1)
        self.assertEqual(
            found["mismatch"], "expected a duration of 40 ms, found a duration of 50 ms"
        )
        self.touchstone(
            "diff", first, self.webp("b.webp", ["#102030", "#405061"]), "--ignore", "1,1,6,6"
        )

    def test_every_picture_of_a_multi_picture_jpeg_counts(self):
        first = self.still("jpg", "#102030")
        marked = first[:2] + b"\xff\xe2\0\6MPF\0" + first[2:]
        self.write("a.jpg", marked + first)
        self.write("b.jpg", marked + self.still("jpg", "#ffffff"))
        self.assertEqual(
            self.json("diff", "a.jpg", "b.jpg", status=1)["worst"]["part"], "picture 2"
        )

    def test_an_animated_png_is_refused(self):
        still = png([[(1, 2, 3, 4)]], extra=[(b"acTL", struct.pack(">II", 2, 0))])
        control = b"fcTL" + bytes(26)
        second = struct.pack(">I", 26) + control + struct.pack(">I", zlib.crc32(control))
        self.write("a.png", still[:-12] + second + still[-12:])
        error = self.json("diff", "a.png", "a.png", status=2)["error"]
        self.assertIn("a.png: unsupported PNG: found an animation of 2 frames", error)


if __name__ == "__main__":
    unittest.main()
