"""Vector sums, noise, and writers of PNG and GLB files, for the project's own models."""

import json
import math
import struct
import zlib


def add(a, b):
    return tuple(x + y for x, y in zip(a, b))


def sub(a, b):
    return tuple(x - y for x, y in zip(a, b))


def times(a, s):
    return tuple(x * s for x in a)


def dot(a, b):
    return sum(x * y for x, y in zip(a, b))


def cross(a, b):
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def unit(a):
    size = math.sqrt(dot(a, a))
    return times(a, 1 / size) if size > 1e-12 else (0, 1, 0)


def mix(a, b, t):
    return add(times(a, 1 - t), times(b, t))


def mean(points):
    return tuple(sum(values) / len(points) for values in zip(*points))


def ramp(start, end, x):
    t = min(max((x - start) / (end - start), 0), 1)
    return t * t * (3 - 2 * t)


def noise(x, y, period):
    """Smooth values from -1 to 1 that repeat every `period` along x."""

    def corner(i, j):
        bits = (i % period * 374761393 + j * 668265263) & 0xFFFFFFFF
        bits = (bits ^ bits >> 13) * 1274126177 & 0xFFFFFFFF
        return (bits ^ bits >> 16) / 0x7FFFFFFF - 1

    i, j = math.floor(x), math.floor(y)
    s, t = ramp(0, 1, x - i), ramp(0, 1, y - j)
    return (corner(i, j) * (1 - s) + corner(i + 1, j) * s) * (1 - t) + (
        corner(i, j + 1) * (1 - s) + corner(i + 1, j + 1) * s
    ) * t


def fractal(x, y, period, octaves):
    return sum(0.55**k * noise(x * 2**k, y * 2**k + 17 * k, period * 2**k) for k in range(octaves))


def png(width, height, shade):
    """The bytes of a picture; `shade(x, y)` gives three or four channels from 0 to 1."""
    channels = len(shade(0, 0))
    rows = bytearray()
    for y in range(height):
        row = [round(255 * min(max(c, 0), 1)) for x in range(width) for c in shade(x, y)]
        rows += b"\1" + bytes((c - left) % 256 for c, left in zip(row, [0] * channels + row))

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = struct.pack(">IIBBBBB", width, height, 8, 6 if channels == 4 else 2, 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 9), b"IEND")
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, chunks))


class Surface:
    """Triangles of one material. Colors are encoded, as a painter would pick them."""

    def __init__(self):
        self.positions, self.normals, self.uvs, self.colors, self.indices = [], [], [], [], []

    def vertex(self, position, normal, uv=(0, 0), color=(1, 1, 1)):
        self.positions.append(position)
        self.normals.append(normal)
        self.uvs.append(uv)
        self.colors.append(color)
        return len(self.positions) - 1

    def quad(self, a, b, c, d):
        self.indices += (a, b, c, a, c, d)

    def grid(self, columns, rows, vertex):
        """`vertex(u, v)` gives the arguments of a vertex; u runs right and v down from the front."""
        first = len(self.positions)
        for row in range(rows + 1):
            for column in range(columns + 1):
                self.vertex(*vertex(column / columns, row / rows))
                if row < rows and column < columns:
                    at = first + row * (columns + 1) + column
                    self.quad(at, at + columns + 1, at + columns + 2, at + 1)
        return self


def linear(color):
    return [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in color]


class Glb:
    COMPONENT_TYPES = {"b": 5120, "H": 5123, "f": 5126}

    def __init__(self, extensions=()):
        required = ["KHR_mesh_quantization"]
        self.document = {
            "asset": {"version": "2.0", "generator": "Touchstone"},
            "extensionsRequired": required,
            "extensionsUsed": required + list(extensions),
            "scenes": [{"nodes": []}],
        }
        self.binary = bytearray()

    def entry(self, section, value):
        self.document.setdefault(section, []).append(value)
        return len(self.document[section]) - 1

    def view(self, data, **more):
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(data), **more}
        self.binary += data + bytes(-len(data) % 4)
        return self.entry("bufferViews", view)

    def attribute(self, code, elements, **more):
        size = len(elements[0])
        layout = struct.Struct(f"<{size}{code}{-size * struct.calcsize(code) % 4}x")
        view = self.view(b"".join(layout.pack(*e) for e in elements), byteStride=layout.size)
        return self.accessor(view, code, len(elements), f"VEC{size}", normalized=code != "f", **more)

    def accessor(self, view, code, count, shape, **more):
        accessor = {"bufferView": view, "componentType": self.COMPONENT_TYPES[code]}
        return self.entry("accessors", {**accessor, "count": count, "type": shape, **more})

    def texture(self, picture, **sampler):
        image = self.entry("images", {"bufferView": self.view(picture), "mimeType": "image/png"})
        texture = {"source": image, "sampler": self.entry("samplers", sampler)}
        return {"index": self.entry("textures", texture)}

    def material(self, name, roughness=1, metal=0, texture=None, color=(1, 1, 1), alpha=1, **more):
        pbr = {"roughnessFactor": roughness, "metallicFactor": metal}
        pbr["baseColorFactor"] = [round(c, 5) for c in linear(color)] + [alpha]
        if texture:
            pbr["baseColorTexture"] = texture
        return self.entry("materials", {"name": name, "pbrMetallicRoughness": pbr, **more})

    def primitive(self, surface, material):
        positions = [struct.unpack("3f", struct.pack("3f", *p)) for p in surface.positions]
        least, most = ([pick(axis) for axis in zip(*positions)] for pick in (min, max))
        attributes = {
            "POSITION": self.attribute("f", positions, min=least, max=most),
            "NORMAL": self.attribute("b", [[round(127 * c) for c in unit(n)] for n in surface.normals]),
        }
        if any(uv != (0, 0) for uv in surface.uvs):
            attributes["TEXCOORD_0"] = self.attribute("f", surface.uvs)
        if any(color != (1, 1, 1) for color in surface.colors):
            colors = [[round(65535 * min(c, 1)) for c in linear(color)] for color in surface.colors]
            attributes["COLOR_0"] = self.attribute("H", colors)
        count = len(surface.indices)
        indices = self.accessor(self.view(struct.pack(f"<{count}H", *surface.indices)), "H", count, "SCALAR")
        return {"attributes": attributes, "indices": indices, "material": material}

    def mesh(self, *surfaces):
        """Each of `surfaces` is a Surface and its material."""
        return self.entry("meshes", {"primitives": [self.primitive(*pair) for pair in surfaces]})

    def node(self, name, **fields):
        self.document["scenes"][0]["nodes"].append(self.entry("nodes", {"name": name, **fields}))

    def save(self, path):
        self.document["buffers"] = [{"byteLength": len(self.binary)}]
        text = json.dumps(self.document, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text
        body += struct.pack("<I4s", len(self.binary), b"BIN") + self.binary
        path.write_bytes(struct.pack("<4sII", b"glTF", 2, 12 + len(body)) + body)
