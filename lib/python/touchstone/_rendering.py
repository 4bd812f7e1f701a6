"""Loads inputs and draws them."""

import os
from collections.abc import Mapping
from typing import Any, NoReturn, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import FileName, Picture, file_name, refusal, view
from ._errors import Error, warn
from ._frames import Frame
from ._options import DeviceOptions, InputOptions, RenderOptions, keywords
from ._resources import dict_source


class Input:
    """What `load` returns: a source whose files have been read and whose options are applied."""

    def __init__(self, loaded: _native.Source) -> None:
        self._loaded = loaded

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Input cannot be pickled or copied; load its source in each process")


Source = FileName | Mapping[str, Any] | Frame | Input
"""A frame, scene, model or trace file; a scene or frame file's contents; a Frame; or an Input."""


def native_source(source: Source, options: Mapping[str, object]) -> _native.Source:
    if isinstance(source, Input):
        for name in InputOptions.__annotations__:
            if options.get(name) is not None:
                raise Error(f"{name}: the input is loaded already; give this to touchstone.load")
        return source._loaded
    if isinstance(source, Frame):
        return source._source()
    if isinstance(source, Mapping):
        return dict_source(source)
    if not isinstance(source, str | os.PathLike):
        raise refusal("source", "a path, a dict, a Frame or an Input", source)
    return _native.Source(file_name("source", source))


def _render(
    source: Source, options: Mapping[str, object], keep_depth: bool
) -> tuple[_native.Image, _native.DepthImage, list[str]]:
    words = keywords(options)
    chosen = {name: words.pop(name) for name in DeviceOptions.__annotations__ if name in words}
    return _native.Device(chosen, keep_depth).render(native_source(source, options), words)


def render(source: Source, **options: Unpack[RenderOptions]) -> Picture:
    """Draws what `touchstone render` would, as uint8 RGBA of shape (height, width, 4)."""
    image, _, warnings = _render(source, options, keep_depth=False)
    warn(warnings)
    return view(image)


def render_with_depth(
    source: Source, **options: Unpack[RenderOptions]
) -> tuple[Picture, NDArray[np.float32]]:
    """The same, and the depth buffer, of shape (height, width)."""
    image, depth, warnings = _render(source, options, keep_depth=True)
    warn(warnings)
    return view(image), view(depth)


def load(source: Source, **options: Unpack[InputOptions]) -> Input:
    """Reads a source once, for any number of calls that take one."""
    return Input(native_source(source, options).load(keywords(options)))


def capture(source: Source, output: FileName, **options: Unpack[InputOptions]) -> None:
    """Saves the draws as a frame file that renders to the same bytes."""
    warn(native_source(source, options).capture(file_name("output", output), keywords(options)))


class Device:
    """Keeps its threads, prepared textures and GPU from one picture to the next.

    Threads that share one take turns.
    """

    def __init__(self, **options: Unpack[DeviceOptions]) -> None:
        self._device = _native.Device(keywords(options), False)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Device cannot be pickled or copied; make one in each process")

    def render(self, source: Source, **options: Unpack[InputOptions]) -> Picture:
        """As `touchstone.render`."""
        image, _, warnings = self._device.render(native_source(source, options), keywords(options))
        warn(warnings)
        return view(image)
