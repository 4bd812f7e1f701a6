"""The program's options as keywords. These give their types; the library reads and checks them."""

import numbers
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

import numpy as np

from . import _native
from ._arrays import Array, Color, FileName, color_text, refusal, to_image

Rect = tuple[int, int, int, int]
"""x, y, width and height, from the top-left corner."""
Mask = FileName | Array


class InputOptions(TypedDict, total=False):
    size: tuple[int, int] | None
    background: Color | None
    supersample: int | None
    backdrop: bool
    view: str | tuple[float, float] | None
    up: Literal["x", "y", "z", "-x", "-y", "-z"] | None
    orthographic: bool
    animation: str | None
    time: float | None
    frame: int | None
    look: Literal["reference", "enhanced", "classic"] | None
    effect: FileName | Sequence[FileName]
    no_shaders: bool
    compress_textures: bool
    texture_size_limit: int | None


class SoftwareOptions(TypedDict, total=False):
    threads: int | None
    simd: str | None


class DeviceOptions(SoftwareOptions, total=False):
    device: Literal["software", "vulkan"]
    gpu: str | None


class RenderOptions(InputOptions, DeviceOptions, total=False):
    pass


class IgnoreOptions(TypedDict, total=False):
    ignore: Rect | Sequence[Rect]
    ignore_mask: Mask | Sequence[Mask]


class ToleranceOptions(IgnoreOptions, total=False):
    threshold: int
    max_pixels: int


class DiffOptions(ToleranceOptions, total=False):
    output: FileName | None


class ExplainOptions(InputOptions, total=False):
    profile: FileName | None
    subpixel_bits: int | None


class VerifyOptions(ExplainOptions, IgnoreOptions, total=False):
    max_unproven: float | None
    report: FileName | None
    threads: int | None


def _is_list(value: object) -> bool:
    return isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim > 0)


def _word(name: str, value: Any) -> bytes:
    if name == "background":
        value = color_text(name, value)
    elif _is_list(value) and all(isinstance(each, numbers.Real) for each in value):
        value = ("x" if name == "size" else ",").join(map(str, value))
    if not isinstance(value, str | os.PathLike | int | float | np.generic):
        raise refusal(name, "text, a path, numbers, True or False", value)
    word = os.fsencode(value if isinstance(value, os.PathLike) else str(value))
    if b"\0" in word:
        raise refusal(name, "text without a NUL", value)
    return word


def _values(name: str, value: Any) -> list[Any]:
    """An option that the program takes more than once may be one value, or a list of them."""
    if name == "ignore":
        many = _is_list(value) and all(_is_list(each) or isinstance(each, str) for each in value)
    else:
        many = name in ("effect", "ignore_mask") and isinstance(value, list | tuple)
    return list(value) if many else [value]


def keywords(options: Mapping[str, object]) -> dict[str, list[bytes]]:
    """Each option's words, as on the command line. None leaves an option out."""
    return {
        name: [_word(name, each) for each in _values(name, value)]
        for name, value in options.items()
        if value is not None
    }


def masks_and_keywords(
    options: Mapping[str, object],
) -> tuple[list[_native.Image], dict[str, list[bytes]]]:
    """The same, with the masks that are arrays set apart."""
    images, files = [], []
    for mask in _values("ignore_mask", options.get("ignore_mask")):
        if isinstance(mask, np.ndarray):
            painted = mask * np.uint8(255) if mask.dtype == bool else mask
            images.append(to_image("ignore_mask", painted))
        elif mask is not None:
            files.append(mask)
    return images, keywords({**options, "ignore_mask": files})
