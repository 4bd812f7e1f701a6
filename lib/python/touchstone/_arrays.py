"""Checks numpy arrays, and moves them to and from the library's memory."""

import copyreg
import math
import os
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._errors import Error

Array = NDArray[Any]
Picture = NDArray[np.uint8]
"""RGBA, of shape (height, width, 4), top row first."""
FileName = str | os.PathLike[str]
Color = str | Sequence[float] | Array
"""#rrggbb or #rrggbbaa; or 3 or 4 channels, as integers up to 255 or floats up to 1."""


def refusal(name: str, expected: str, found: object) -> Error:
    if isinstance(found, np.ndarray):
        return Error(f"{name}: expected {expected}, found {found.dtype} of shape {found.shape}")
    return Error(f"{name}: expected {expected}, found {found!r:.60}")


def file_name(name: str, file: FileName) -> bytes:
    if not isinstance(file, str | os.PathLike) or b"\0" in os.fsencode(file) or file == "":
        raise refusal(name, "a path", file)
    return os.fsencode(file)


def numbers(name: str, values: ArrayLike, *shapes: tuple[int | None, ...]) -> Array:
    """`values`, if they are numbers in one of the `shapes`, where None is any length."""
    try:
        array = np.asarray(values)
    except ValueError:
        raise refusal(name, "rows of one length", values) from None
    if array.dtype.kind in "fiu":
        for shape in shapes:
            pairs = zip(shape, array.shape, strict=False)
            if len(shape) == array.ndim and all(want in (None, side) for want, side in pairs):
                return array
    expected = " or ".join(str(shape).replace("None", "n") for shape in shapes)
    raise refusal(name, f"numbers of shape {expected}", array)


def check_range(name: str, array: Array, most: int) -> None:
    if array.size and not 0 <= array.min() <= array.max() <= most:
        kind = "floats" if array.dtype.kind == "f" else "integers"
        raise Error(
            f"{name}: expected {kind} from 0 to {most}, found {array.min()} to {array.max()}"
        )


def color_bytes(name: str, colors: Color, *rows: int) -> NDArray[np.uint8]:
    """The 3 or 4 channels of one color or, given a number of `rows`, also of one color a row."""
    if isinstance(colors, str):
        if not re.fullmatch("#([0-9a-fA-F]{2}){3,4}", colors):
            raise refusal(name, "#rrggbb or #rrggbbaa", colors)
        return np.frombuffer(bytes.fromhex(colors[1:]), np.uint8)
    array = numbers(name, colors, (3,), (4,), *[(n, each) for n in rows for each in (3, 4)])
    if array.dtype.kind == "f":
        check_range(name, array, 1)
        array = array.astype(np.float64) * 255 + 0.5
    elif array.dtype != np.uint8:
        check_range(name, array, 255)
    return array.astype(np.uint8, copy=False)


def color_text(name: str, color: Color) -> str:
    return color if isinstance(color, str) else "#" + color_bytes(name, color).tobytes().hex()


def view(memory: Any) -> Array:
    """The library's memory as an array, which keeps it alive."""
    return np.asarray(memoryview(memory))


def allocate(shape: tuple[int, ...], dtype: DTypeLike) -> tuple[_native.Bytes, Array]:
    """Memory that a frame can share, and an array to fill it through."""
    memory = _native.Bytes(math.prod(shape) * np.dtype(dtype).itemsize)
    return memory, view(memory).view(dtype).reshape(shape)


def stored(array: Array, dtype: DTypeLike) -> _native.Bytes:
    memory, copy = allocate(array.shape, dtype)
    copy[...] = array
    return memory


# So that textures and frames can be deep-copied, and sent to other processes.
copyreg.pickle(_native.Bytes, lambda memory: (stored, (view(memory), np.uint8)))


def pixels(name: str, array: Array) -> Array:
    """`array` with an axis of channels, if it has the shape of a gray, RGB or RGBA picture."""
    if array.size == 0 or array.ndim < 2 or array.shape[2:] not in ((), (1,), (3,), (4,)):
        raise refusal(name, "the shape (height, width), or that and 1, 3 or 4 channels", array)
    return array if array.ndim == 3 else array[..., None]


def fill_rgba(rgba: Array, channels: Array, opaque: int) -> None:
    if channels.shape[2] == 4:
        rgba[...] = channels
        return
    # A channel at a time is several times as fast as three.
    for channel in range(3):
        rgba[..., channel] = channels[..., channel % channels.shape[2]]
    rgba[..., 3] = opaque


def to_image(name: str, picture: Picture) -> _native.Image:
    """An array that came from the library is handed back with no copy."""
    if not isinstance(picture, np.ndarray) or picture.dtype != np.uint8:
        raise refusal(name, "a numpy array of uint8", picture)
    owner = getattr(picture.base, "obj", None)
    if isinstance(owner, _native.Image) and (
        view(owner).__array_interface__ == picture.__array_interface__
    ):
        return owner
    channels = pixels(name, picture)
    image = _native.Image(channels.shape[1], channels.shape[0])
    fill_rgba(view(image), channels, 255)
    return image


def load_image(file: FileName) -> Picture:
    """Reads a picture in any format that the program does. Deeper samples are rounded to 8 bits."""
    return view(_native.load_image(file_name("file", file)))


def save_image(file: FileName, picture: Picture) -> None:
    """Writes the format that the extension names. The file is replaced whole or not at all."""
    _native.save_image(file_name("file", file), to_image("picture", picture))
