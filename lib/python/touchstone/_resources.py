"""Textures and programs, and the frame or scene file in memory that comes to name them."""

import json
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import numpy as np

from . import _native
from ._arrays import Array, FileName, allocate, fill_rgba, pixels, refusal, stored, view
from ._errors import Error

Mips = bool | Literal["none", "box", "linear_light"]

# For each type of array: the format of its texels, the type of their channels, and full alpha.
_FORMATS = {
    "uint8": ("rgba8", "uint8", 255),
    "uint16": ("rgba16", "uint16", 65535),
    "float16": ("rgba16f", "float16", 1),
    "float32": ("rgba32f", "float32", 1),
    "float64": ("rgba32f", "float32", 1),
    "int32": ("rgba32i", "int32", 1),
    "uint32": ("rgba32u", "uint32", 1),
}


class Texture:
    """A picture to sample, or a target to draw to. It never changes, so draws may share it."""

    def __init__(self, picture: Array | FileName, *, mips: Mips | None = None) -> None:
        """Copies a gray, RGB or RGBA array, top row first, or names a picture's file.

        Only programs sample an array that is not uint8, and it has no mips.
        """
        self._entry: dict[str, Any] = {"file": picture, "mips": mips}
        if isinstance(picture, str | os.PathLike):
            return
        if not isinstance(picture, np.ndarray) or picture.dtype.name not in _FORMATS:
            raise refusal("texture", f"a path, or an array of {', '.join(_FORMATS)}", picture)
        channels = pixels("texture", picture)
        height, width = channels.shape[:2]
        texel_format, dtype, opaque = _FORMATS[picture.dtype.name]
        self._texels, rgba = allocate((height, width, 4), dtype)
        fill_rgba(rgba, channels, opaque)
        self._entry = {"format": texel_format, "size": (width, height)}
        if texel_format == "rgba8":
            self._entry |= {"file": self._texels, "mips": mips}
        elif mips in (None, False, "none"):
            self._entry["texels"] = [{"file": self._texels, "count": rgba.nbytes // 4}]
        else:
            raise refusal("texture", "uint8, since it is to have mips", picture)

    @classmethod
    def color_target(
        cls,
        size: tuple[int, int] | None = None,
        *,
        format: str = "rgba8",
        samples: int = 1,
        mips: bool = False,
    ) -> "Texture":
        """By default it has the frame's size. It starts opaque black."""
        return cls._of(target="color", size=size, format=format, samples=samples, mips=mips)

    @classmethod
    def depth_target(
        cls, size: tuple[int, int] | None = None, *, format: str = "depth32f", samples: int = 1
    ) -> "Texture":
        """Depth and stencil, which start at 0."""
        return cls._of(target="depth", size=size, format=format, samples=samples)

    @classmethod
    def stack(
        cls, shape: Literal["cube", "array", "volume"], layers: Sequence["Texture | Array"] | Array
    ) -> "Texture":
        """Pictures or targets as one texture, for programs."""
        textures = [each if isinstance(each, Texture) else Texture(each) for each in layers]
        return cls._of(shape=shape, layers=textures)

    @classmethod
    def _of(cls, **entry: object) -> "Texture":
        texture = cls.__new__(cls)
        texture._entry = entry
        return texture


class Program:
    """One stage of a shader. A draw keeps the `uniforms` and `textures` that it has at the time."""

    def __init__(
        self,
        file: FileName | None = None,
        *,
        glsl: str | None = None,
        spirv: bytes | None = None,
        uniforms: Mapping[str, Any] | None = None,
        textures: Mapping[str, Any] | None = None,
        name: str | None = None,
        entry_point: str | None = None,
    ) -> None:
        """Takes a file of either kind, or GLSL text, or a SPIR-V module.

        A uniform is a number, or a list or array of them; a matrix is a list of columns. A texture
        is a Texture, an array, or a dict with one as "texture" beside how it is sampled.
        """
        if sum(each is not None for each in (file, glsl, spirv)) != 1:
            raise Error("Program: expected one of file, glsl and spirv")
        if not isinstance(glsl, str | None):
            raise refusal("glsl", "the shader's text", glsl)
        if not isinstance(spirv, bytes | None):
            raise refusal("spirv", "the module's bytes", spirv)
        self.uniforms = dict(uniforms or {})
        self.textures = dict(textures or {})
        code = spirv if glsl is None else glsl.encode()
        self._entry: dict[str, Any] = {
            "file": file or code,
            "name": name,
            "entry_point": entry_point,
        }


class Document:
    """Writes values as JSON, and keeps the textures and arrays that the JSON then names."""

    def __init__(self) -> None:
        self._files: dict[str, _native.Bytes] = {}
        self._textures: dict[str, str] = {}  # Each one's JSON, by its name.
        self._names: dict[object, str] = {}
        self._copies: dict[int, Texture] = {}  # The latest of each array, by its id.
        self._encoder = json.JSONEncoder(allow_nan=False, default=self._plain)

    def __copy__(self) -> "Document":
        other = Document()
        other._files, other._textures = self._files.copy(), self._textures.copy()
        other._names, other._copies = self._names.copy(), self._copies.copy()
        return other

    def encode(self, name: str, value: object) -> str:
        try:
            return self._encoder.encode(value)
        except (TypeError, ValueError, RecursionError) as error:
            raise Error(f"{name}: {error}") from None

    def texture(self, value: Any) -> Any:
        """Makes an array a Texture, alone or in a dict: the same one, while it is equal."""
        if isinstance(value, Mapping) and "texture" in value:
            return {**value, "texture": self.texture(value["texture"])}
        if not isinstance(value, np.ndarray):
            return Texture(value) if isinstance(value, os.PathLike) else value
        new = Texture(value)
        old = self._copies.setdefault(id(value), new)
        if old is not new and not (
            all(old._entry[key] == new._entry[key] for key in ("format", "size"))
            and np.array_equal(view(old._texels), view(new._texels))
        ):
            self._copies[id(value)] = new
        return self._copies[id(value)]

    def define_texture(self, name: str, value: object) -> None:
        texture = self.texture(value)
        if isinstance(texture, Texture):
            self._names[texture] = name
            texture = texture._entry
        self._textures[name] = self.encode(f"textures.{name}", texture)

    def source(self, name: str, members: Mapping[str, str]) -> _native.Source:
        """The input whose top level has these `members`, which are JSON, and the textures."""
        if self._textures:
            members = {**members, "textures": _object(self._textures)}
        return _native.Source(name.encode(), _object(members), self._files)

    def _plain(self, value: object) -> object:
        if isinstance(value, _native.Bytes):
            return self._file(value, value)
        if isinstance(value, bytes):
            if value not in self._names:
                self._file(value, stored(np.frombuffer(value, np.uint8), np.uint8))
            return self._names[value]
        if isinstance(value, Texture):
            if value not in self._names:
                self.define_texture(f"<texture {len(self._names)}>", value)
            return self._names[value]
        if isinstance(value, Program):
            textures = {name: self.texture(each) for name, each in value.textures.items()}
            return dict(value._entry, uniforms=value.uniforms, textures=textures)
        if isinstance(value, np.ndarray | np.generic):
            return value.tolist()
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, Mapping):
            return dict(value)
        raise TypeError(f"expected plain data, an array, a path or a Texture, found {value!r:.60}")

    def _file(self, key: object, contents: _native.Bytes) -> str:
        name = self._names.setdefault(key, f"<memory {len(self._files)}>")
        self._files[name] = contents
        return name


def _object(members: Mapping[str, str]) -> str:
    return "{" + ",".join(f"{json.dumps(key)}:{text}" for key, text in members.items()) + "}"


def dict_source(contents: Mapping[str, Any]) -> _native.Source:
    """What a frame or scene file with these contents, in the working folder, would be."""
    document, members = Document(), dict(contents)
    if "frame" not in members:
        members.setdefault("scene", 1)
    textures = members.pop("textures", None) or {}
    if not isinstance(textures, Mapping):
        raise refusal("textures", "a dict", textures)
    for name, texture in textures.items():
        document.define_texture(str(name), texture)
    texts = {str(key): document.encode(key, value) for key, value in members.items()}
    return document.source("<dict>", texts)
