"""A folder in which a test writes scenes and runs the program."""

import json
import os
import pathlib
import struct
import subprocess
import tempfile
import unittest
import zlib

PROGRAM = os.path.abspath(os.environ["TOUCHSTONE"])
SOURCE = pathlib.Path(__file__).resolve().parents[2]

ODD_NAMES = [
    "<script>alert(1)<",
    "it's \"quoted\" & ${x} $(y)",
    "semi;colon [open",
    "back\\slash 100%s",
    "-dash ]]> é*",
]


def frame(color="#804020", name="quad", size=8):
    """A black picture in which the pixels from 1 to size - 2, each way, have one color."""
    low, high = 0.5, size - 1.5
    corners = [(low, low), (high, low), (high, high), (low, high)]
    draw = {"name": name, "primitive": "fan", "color_mask": "rgba",
            "vertices": [[x, y, 0, 1, color] for x, y in corners]}
    return {"frame": 1, "size": [size, size], "draws": [draw]}


def png(rows, bits=8, extra=()):
    """Rows of RGBA pixels as a PNG, by a writer that shares nothing with the program's."""
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    layout = ">4H" if bits == 16 else "4B"
    samples = b"".join(b"\0" + b"".join(struct.pack(layout, *pixel) for pixel in row) for row in rows)
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", len(rows[0]), len(rows), bits, 6, 0, 0, 0)), *extra,
              (b"IDAT", zlib.compress(samples)), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(chunk(*each) for each in chunks)


def frame_pixels(color=(128, 64, 32, 255), size=8):
    """What frame() must draw."""
    inside = range(1, size - 1)
    return [[color if x in inside and y in inside else (0, 0, 0, 255) for x in range(size)]
            for y in range(size)]


class Workspace(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.root = pathlib.Path(folder.name)

    def write(self, name, contents):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(contents, dict):
            contents = json.dumps(contents)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def files(self):
        """The contents of every file, by its relative path."""
        return {str(path.relative_to(self.root)): path.read_bytes()
                for path in self.root.rglob("*") if path.is_file()}

    def execute(self, command, status=0, **options):
        result = subprocess.run(command, cwd=self.root, capture_output=True, text=True,
                                errors="replace", check=False, **options)
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def touchstone(self, *words, status=0, **options):
        return self.execute([PROGRAM, *words], status, **options)

    def json(self, *words, status=0):
        printed = json.loads(self.touchstone(*words, "--json", status=status).stdout)
        self.assertEqual(printed["version"], 1)
        return printed
