"""Builds a frame from arrays, as a frame file in memory. The library's reader checks the rest."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import (
    Array,
    Color,
    allocate,
    check_range,
    color_bytes,
    color_text,
    numbers,
    refusal,
    stored,
)
from ._options import Rect
from ._resources import Document, Program, Texture

# A stored vertex is eight words: x, y, z, rhw, color, specular, u and v.
_DEFAULT_VERTEX = np.array([0, 0, 0, 0x3F800000, 0xFFFFFFFF, 0xFF000000, 0, 0], np.uint32)
_BGRA = (2, 1, 0, 3)


def _vertices(
    positions: ArrayLike, colors: Color | None, speculars: Color | None, uv: ArrayLike | None
) -> dict[str, object]:
    positions = numbers("positions", positions, (None, 2), (None, 3), (None, 4))
    count, axes = positions.shape
    memory, words = allocate((count, 8), np.uint32)
    words[...] = _DEFAULT_VERTEX
    words.view(np.float32)[:, :axes] = positions
    if uv is not None:
        words.view(np.float32)[:, 6:] = numbers("uv", uv, (count, 2))
    for name, values, start in ("colors", colors, 16), ("speculars", speculars, 20):
        if values is not None:
            channels = color_bytes(name, values, count)
            for channel in range(channels.shape[-1]):
                words.view(np.uint8)[:, start + _BGRA[channel]] = channels[..., channel]
    return {"file": memory, "count": count}


def _indices(indices: ArrayLike | None) -> dict[str, object] | None:
    if indices is None:
        return None
    array = numbers("indices", indices, (None,), (None, 2), (None, 3))
    if array.dtype.kind == "f" and array.size:
        raise refusal("indices", "integers", array)
    check_range("indices", array, 2**32 - 1)
    return {"file": stored(array, np.uint32), "count": array.size}


def _varyings(varyings: ArrayLike | None) -> object:
    if varyings is None:
        return None
    array = numbers("varyings", varyings, (None, None))
    # A column of whole numbers may be for an integer input. In a list, the reader converts it.
    if (array == np.floor(array)).all(axis=0).any():
        return array
    return {"file": stored(array, np.float32), "count": array.size}


def _attribute(location: int, given: ArrayLike | Mapping[str, Any]) -> dict[str, Any]:
    settings = dict(given) if isinstance(given, Mapping) else {"values": given}
    name = f"attributes[{location}]"
    array = numbers(name, settings.get("values", ()), (None,), *[(None, n) for n in (1, 2, 3, 4)])
    dtype = np.dtype("float64" if array.itemsize >= 8 else array.dtype.name)
    components = array.shape[1] if array.ndim == 2 else 1
    return {
        **settings,
        "location": location,
        "values": {"file": stored(array, dtype), "count": array.size * dtype.itemsize},
        "type": dtype.name,
        "components": components,
        "stride": components * dtype.itemsize,
    }


class Frame:
    """Draws and other commands, in order. Each call copies its arrays, and returns the frame.

    Other keywords are a frame file's keys, such as `blend="alpha"` or `depth_test="greater"`, and
    are checked when the frame is used. Where those name a texture, give a Texture.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        """The picture starts opaque black, at depth 0."""
        self._document = Document()
        self._size = self._document.encode("size", size)
        self._commands: list[str] = []

    def __copy__(self) -> Self:
        """Later commands go to one of the two alone."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other._document, other._commands = copy.copy(self._document), self._commands.copy()
        return other

    def clear(
        self,
        color: Color | None = None,
        *,
        depth: float | None = None,
        stencil: int | None = None,
        rect: Rect | None = None,
    ) -> Self:
        """Sets what it is given. Floats are as a program's output, and so may pass 0..1."""
        value: object = color
        if color is not None and not isinstance(color, str):
            channels = numbers("color", color, (3,), (4,))
            is_float = channels.dtype.kind == "f"
            value = [*channels, 1][:4] if is_float else color_text("color", channels)
        return self._add(clear={"color": value, "depth": depth, "stencil": stencil, "rect": rect})

    def draw(
        self,
        positions: ArrayLike,
        *,
        colors: Color | None = None,
        uv: ArrayLike | None = None,
        speculars: Color | None = None,
        indices: ArrayLike | None = None,
        texture: Texture | Array | None = None,
        program: Program | None = None,
        varyings: ArrayLike | None = None,
        **state: Any,
    ) -> Self:
        """A row of `positions` is x, y in pixels, then z (0) and 1/w (1) if it has them.

        With `clip_space="opengl"` it is x, y, z, w. `colors` and `speculars` have a row for each
        vertex, or one color for all.
        """
        return self._add(
            vertices=_vertices(positions, colors, speculars, uv),
            indices=_indices(indices),
            program=program,
            varyings=_varyings(varyings),
            **self._state(texture=texture, **state),
        )

    def draw_program(
        self,
        vertex_program: Program,
        attributes: Mapping[int, ArrayLike | Mapping[str, Any]],
        *,
        program: Program | None = None,
        indices: ArrayLike | None = None,
        vertex_count: int | None = None,
        clip_space: str | Mapping[str, Any] = "opengl",
        **state: Any,
    ) -> Self:
        """Runs a vertex program on `attributes`: by location, arrays with a row for each vertex.

        An attribute may be a dict of "values", "normalized" and "divisor". Without `indices` or a
        `vertex_count`, it draws as many vertices as the longest without a divisor has.
        """
        if not isinstance(attributes, Mapping):
            raise refusal("attributes", "a dict of arrays by location", attributes)
        entries = [_attribute(location, given) for location, given in attributes.items()]
        if indices is None and vertex_count is None:
            own = (each for each in entries if not each.get("divisor"))
            vertex_count = max((e["values"]["count"] // e["stride"] for e in own), default=None)
        return self._add(
            vertex_program=vertex_program,
            attributes=entries,
            program=program,
            indices=_indices(indices),
            vertex_count=vertex_count,
            clip_space=clip_space,
            **self._state(**state),
        )

    def begin_pass(
        self,
        color: Texture | str | None = None,
        depth: Texture | str | None = None,
        *,
        more_colors: Sequence[Texture | None] = (),
        name: str | None = None,
    ) -> Self:
        """Later commands draw to these targets. "@color" and "@depth" are the picture's own."""
        targets = {"color": color, "depth": depth, "more_colors": more_colors, "name": name}
        return self._add(**{"pass": targets})

    def begin_main_pass(self) -> Self:
        """Later commands draw to the picture again."""
        return self._add(**{"pass": "main"})

    def begin_overlay(self) -> Self:
        """Ends the scene. A look draws the rest after its bloom."""
        return self._add(overlay=True)

    def copy(
        self,
        source: Texture | Array | str,
        *,
        rect: Rect | None = None,
        to: tuple[int, int] = (0, 0),
        depth: bool = True,
        stencil: bool = True,
    ) -> Self:
        """Puts `rect` of a texture or target, or all of it, into this pass's target as it is."""
        place = {"rect": rect, "to": to, "depth": depth, "stencil": stencil}
        return self._add(copy={"source": self._document.texture(source), **place})

    def _state(self, **state: Any) -> dict[str, Any]:
        for key, value in state.items():
            if key in ("texture", "stage2"):
                state[key] = self._document.texture(value)
            elif key in ("border", "blend_constant", "fog") and value is not None:
                state[key] = color_text(key, value)
        return state

    def _add(self, **command: object) -> Self:
        given = {key: value for key, value in command.items() if value is not None}
        self._commands.append(self._document.encode(f"draws[{len(self._commands)}]", given))
        return self

    def _source(self) -> _native.Source:
        draws = "[" + ",".join(self._commands) + "]"
        return self._document.source("<frame>", {"frame": "1", "size": self._size, "draws": draws})
