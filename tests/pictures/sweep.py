"""Compares Touchstone's reading of pictures with that of the programs that wrote them.

usage: sweep.py PROGRAM FOLDER [PATTERN]

ImageMagick and Pillow write small pictures in each mode and with each option, and read them back
into PNGs. `touchstone diff` must find each within one level of its PNG, or refuse it as
unsupported. Then both read what Touchstone saves. PATTERN picks cases by name.
"""

import collections
import itertools
import json
import pathlib
import random
import re
import subprocess
import sys
import warnings

from PIL import Image

TYPES = [
    *(f"-type {name}" for name in ("Bilevel", "Grayscale", "Palette", "TrueColor")),
    *(f"-type {name}Alpha" for name in ("Grayscale", "Palette", "TrueColor")),
    *(f"-colorspace CMYK -type ColorSeparation{alpha}" for alpha in ("", "Alpha")),
]
ORIENTATIONS = "TopLeft TopRight BottomRight BottomLeft LeftTop RightTop RightBottom LeftBottom"
MODES = "1 L LA P PA RGB RGBA RGBX CMYK YCbCr LAB I I;16 I;16B F"


# Where a program reads its own file against the format's rules, the two must differ.
WRITERS_FAULTS = {
    "ImageMagick does not widen masks of 1 or 4 bits": "magick-bmp.*ARGB",
    "ImageMagick garbles 24-bit integers": "magick-tiff(?!.*floating).*depth-24",
    "ImageMagick garbles gray with alpha at 1, 10 or 12 bits": (
        r"magick-tiff-type-(GrayscaleAlpha-depth-1[02]?|PaletteAlpha-depth-1)\b"
    ),
    "ImageMagick multiplies in the alpha of JPEG data": "magick-tiff.*Alpha.*compress-JPEG",
    "ImageMagick divides inks by an alpha of 0": "magick-tiff.*SeparationAlpha.*=associated",
    "Pillow drops the alpha that it wrote": "pillow-bmp-RGBA",
    "Pillow reads three channels as four": "pillow-tif-YCbCr-save_all",
}


def each(option, values):
    return [f"{option}{value}" for value in values.split()]


def magick_cases():
    """Each case is a format, and the options that follow the source picture."""
    few_colors = each("-alpha off -type Palette -colors ", "2 4 16")
    spaces = each("-colorspace ", "YCbCr Lab")
    depths = each("-depth ", "1 2 3 4 5 7 8 10 12 14 16 24 32 64")
    sampling = each("-sampling-factor ", "1x1 2x1 1x2 2x2 4x1 4x2 3x1")
    orientations = each("-orient ", ORIENTATIONS)
    tiff = "-define tiff:"
    layouts = ["", "-interlace plane", f"{tiff}tile-geometry=16x16", f"{tiff}rows-per-strip=5"]
    layouts += [f"-interlace plane {tiff}tile-geometry=16x32", f"{tiff}endian=msb"]
    floats = each("-define quantum:format=floating-point -depth ", "16 24 32 64")
    defines = each(f"{tiff}predictor=", "1 2 3") + [f"{tiff}fill-order=lsb"]
    defines += each(f"{tiff}alpha=", "associated unassociated unspecified")
    webp = each("-define webp:", "lossless=true method=0 method=6 partitions=3 filter-type=0")
    webp += each("-define webp:alpha-", "compression=0 filtering=2")
    two = ["( +clone -flip )"]
    even = ["-crop 36x22+0+0 +repage"]  # For chroma.
    tables = [
        ("bmp bmp2 bmp3", TYPES + few_colors, each("-compress ", "None RLE JPEG Zip")),
        ("bmp", TYPES, each("-define bmp:subtype=", "RGB555 RGB565 ARGB1555 ARGB4444")),
        ("bmp3", TYPES, ["-define bmp3:alpha=true"]),
        ("tga", TYPES + few_colors, each("-compress ", "None RLE"), each("-depth ", "5 8 16")),
        ("tga", TYPES, each("-compress ", "None RLE"), orientations[:4]),
        ("jpg", TYPES, sampling, ["", "-interlace JPEG"]),
        (
            "jpg",
            spaces + [""],
            each("-quality ", "1 50 100"),
            each("-define jpeg:dct-method=", "islow ifast float"),
        ),
        ("jpg", ["-define jpeg:optimize-coding=false", "-compress LosslessJPEG", "-comment text"]),
        ("webp", TYPES, webp, each("-quality ", "10 90")),
        ("webp tiff", two, TYPES),
        ("tiff", TYPES, depths + floats, ["-compress None"], layouts),
        ("tiff", TYPES, each("-define quantum:format=signed -depth ", "8 16 32")),
        (
            "tiff tiff64",
            TYPES + spaces,
            each("-compress ", "None RLE LZW Zip LZMA Zstd JPEG WebP Fax Group4 JBIG1"),
            each("-depth ", "8 16"),
        ),
        ("tiff", TYPES, ["-depth 8 -compress JPEG", "-depth 8 -compress LZW"], layouts),
        ("tiff", ["-depth 8 -colorspace YCbCr"], sampling[:4], each("-compress ", "None JPEG")),
        ("tiff", TYPES, ["-depth 8", "-depth 16", floats[2]], ["-compress Zip"], defines),
        (
            "tiff",
            [kind for kind in TYPES if "Color" not in kind],
            ["-depth 1", "-depth 8"],
            each("-define quantum:polarity=", "min-is-white min-is-black"),
        ),
        ("tiff", orientations, ["", "-depth 8 -colorspace YCbCr"], layouts[:3]),
        ("ptif", TYPES),
        (
            "dds",
            TYPES[:7],
            each("-define dds:compression=", "none dxt1 dxt5"),
            each("-define dds:mipmaps=", "0 2 9"),
        ),
        ("png", TYPES[:7], each("-depth ", "1 2 4 8 16"), ["", "-interlace PNG"]),
        ("exr", TYPES, each("-compress ", "None RLE Zip ZipS Piz Pxr24 B44 B44A")),
        ("exr", even, each("-define exr:color-type=", "RGB RGBA YC YCA Y YA R G B A")),
        ("exr", even, each("-sampling-factor ", "1x1 2x2"), TYPES),
        ("exr", each("-repage ", "50x40+3+4 20x10-5-6")),
    ]
    for formats, *choices in tables:
        for kind, *options in itertools.product(formats.split(), *choices):
            yield kind, " ".join(options).split()


def pillow_cases():
    """Each case is an extension, a mode, and the arguments of save()."""

    def values(**options):
        return [
            dict(zip(options, row, strict=True)) for row in itertools.product(*options.values())
        ]

    two = {"save_all": True}
    compressions = (
        "raw packbits tiff_lzw tiff_adobe_deflate lzma zstd jpeg webp tiff_ccitt group3 group4"
    )
    tables = {
        "bmp": [{}],
        "dds": [{}],
        "png": [{}, {"optimize": True}, {"compress_level": 0}],
        "tga": values(rle=[False, True], orientation=[1, -1], id_section=[b"", b"note"]),
        "jpg": values(subsampling=[0, 1, 2], progressive=[False, True], quality=[1, 75, 100])
        + [
            {"optimize": True},
            {"smooth": 50},
            {"qtables": "web_low"},
            {"icc_profile": bytes(70000)},
        ],
        "mpo": [two],
        "webp": values(lossless=[False, True], exact=[False, True], method=[0, 6]) + [two],
        "tif": values(compression=compressions.split(), strip_size=[200, 65536])
        + values(tiffinfo=[{274: orientation} for orientation in range(1, 9)])
        + [{"compression": "tiff_lzw", "tiffinfo": {317: 2}}, two],
    }
    for extension, table in tables.items():
        for mode, options in itertools.product(MODES.split(), table):
            # Pillow itself crashes on other modes under these compressions.
            only = {"jpeg": "L RGB RGBA CMYK YCbCr", "webp": "RGB RGBA"}
            only |= dict.fromkeys(["tiff_ccitt", "group3", "group4"], "1")
            if mode in only.get(options.get("compression"), mode).split():
                yield extension, mode, options


def source_picture():
    """Odd in both sides, with flat runs, ramps and noise, in color and in alpha."""
    noise = random.Random(1)
    picture = Image.new("RGBA", (37, 23))
    for x, y in itertools.product(range(37), range(23)):
        flat = (200, 40 * (y // 4), 90, 255)
        ramp = (7 * x, 11 * y, 255 - 7 * x, 255 - 11 * y)
        picture.putpixel((x, y), flat if x < 12 else ramp if x < 28 else tuple(noise.randbytes(4)))
    return picture


def run(*words):
    return subprocess.run(
        [str(word) for word in words], capture_output=True, text=True, check=False
    )


def magick_reads(file, png):
    # It keeps the orientation of these as a note beside the pixels.
    options = ["-auto-orient"] if file.suffix in (".tga", ".tiff") else []
    if file.suffix == ".exr":
        options += ["-set", "colorspace", "sRGB"]  # Raw samples, with no curve applied.
    return (
        run("convert", f"{file}[0]", *options, "+repage", "-strip", f"PNG64:{png}").returncode == 0
    )


def pillow_reads(file, png):
    picture = Image.open(file)
    picture.load()  # Which turns it upright.
    if picture.mode.startswith("I") or picture.mode == "F":
        # It gives bare numbers, and a picture's white is their type's largest, or 1 for floats.
        whites = {"I": 2**31 - 1, "F": 1} if file.suffix == ".tif" else {}
        white = whites.get(picture.mode, 65535)
        numbers = [
            picture.getpixel((x, y)) for y in range(picture.height) for x in range(picture.width)
        ]
        picture = Image.new("I", picture.size)
        picture.putdata([round(number / white * 65535) for number in numbers])
    else:
        picture = picture.convert("RGBA")
    picture.save(png, icc_profile=None)
    return True


def in_mode(source, mode):
    if mode == "LAB":
        return Image.merge(mode, source.split()[:3])
    if mode == "P":
        return source.quantize(200)
    if mode == "PA":
        picture = source.convert("RGB").quantize(200).convert("PA")
        picture.putalpha(source.getchannel("A"))
        return picture
    if mode[0] not in "IF":
        return source.convert("RGB" if mode in ("RGBX", "YCbCr") else "RGBA").convert(mode)
    picture = Image.new(mode, source.size)
    gray = source.convert("L")
    for place in itertools.product(range(source.width), range(source.height)):
        picture.putpixel(place, gray.getpixel(place) * {"I": 2**23, "F": 1 / 255}.get(mode, 256))
    return picture


class Sweep:
    def __init__(self, program, folder, pattern=""):
        self.program, self.folder, self.pattern = program, pathlib.Path(folder), pattern
        self.folder.mkdir(parents=True, exist_ok=True)
        self.source = self.folder / "source.png"
        source_picture().save(self.source)
        self.counts = collections.Counter()

    def case(self, words, extension, write, read, unusable="not written, or not read back"):
        name = re.sub(r"[^\w=]+", "-", " ".join(words))[:200]
        if not re.search(self.pattern, name):
            return
        file, png = self.folder / f"{name}.{extension}", self.folder / f"{name}.read.png"
        try:
            usable = write(file) and read(file, png)
        except (OSError, ValueError, KeyError, SystemError, RuntimeError):
            usable = False
        verdict = self.judge(file, png) if usable else unusable
        for fault, cases in WRITERS_FAULTS.items():
            if verdict == "MISREAD" and re.match(cases, name):
                verdict = f"differs: {fault}"
        self.counts[verdict] += 1
        if verdict.isupper():
            print(verdict, file, flush=True)

    def judge(self, file, png):
        result = run(self.program, "diff", png, file, "--json")
        if result.returncode not in (0, 1, 2) or not result.stdout:
            return "CRASHED"
        found = json.loads(result.stdout)
        if "error" in found:
            named = re.search("unsupported .*", found["error"])
            return f"refused: {named[0]}" if named else "REFUSED"
        if found["expected_size"] != found["actual_size"] or found["largest"] > 1:
            return "MISREAD"
        return "within one level" if found["largest"] else "the same"

    def magick(self, kind, options):
        def write(file):
            run("convert", self.source, *options, f"{kind}:{file}")  # A warning can fail it.
            return file.exists()

        extension = {"bmp2": "bmp", "bmp3": "bmp", "tiff64": "tiff", "ptif": "tiff"}.get(kind, kind)
        self.case(["magick", kind, *options], extension, write, magick_reads)

    def pillow(self, extension, mode, options):
        def write(file):
            picture = in_mode(Image.open(self.source), mode)
            more = {"append_images": [picture.rotate(180)]} if "save_all" in options else {}
            picture.save(file, **options, **more)
            return True

        self.case(["pillow", extension, mode, str(options)], extension, write, pillow_reads)

    def saved(self, extension, background, read):
        def write(file):
            scene = (
                pathlib.Path(__file__).parents[2]
                / "scenes/pipeline/transparent-background.scene.json"
            )
            result = run(self.program, "render", scene, "--background", background, "-o", file)
            assert result.returncode == 0, result.stderr
            return True

        words = ["saved", extension, background, read.__name__]
        self.case(words, extension, write, read, unusable="UNREADABLE")


def main():
    warnings.simplefilter("ignore")
    sweep = Sweep(*sys.argv[1:])
    for case in magick_cases():
        sweep.magick(*case)
    for case in pillow_cases():
        sweep.pillow(*case)
    extensions = ["bmp", "tga", "tif", "exr", "jpg", "webp"]
    for extension, background in itertools.product(extensions, ["black", "40608080"]):
        sweep.saved(extension, background, magick_reads)
        if extension != "exr":  # Pillow has no reader for it.
            sweep.saved(extension, background, pillow_reads)
    for verdict, count in sweep.counts.most_common():
        print(f"{count:6} {verdict}")
    return not sweep.counts["the same"] or any(verdict.isupper() for verdict in sweep.counts)


if __name__ == "__main__":
    sys.exit(main())
