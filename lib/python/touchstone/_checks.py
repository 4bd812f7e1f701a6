"""`diff`, `verify` and `explain`."""

import json
import os
from typing import Any, NoReturn, Unpack

from . import _native
from ._arrays import FileName, Picture, file_name, to_image
from ._errors import warn
from ._options import DiffOptions, ExplainOptions, VerifyOptions, keywords, masks_and_keywords
from ._rendering import Source, native_source


class _Answer:
    """Prints as the command does. Each field of the command's JSON is an attribute."""

    json: dict[str, Any]

    def __init__(self, answer: _native.Answer) -> None:
        self._text = answer.text.rstrip("\n")
        self.json = json.loads(answer.json)
        vars(self).update(self.json)

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._text}>"


class Difference(_Answer):
    passed: bool
    differing: int
    """Pixels past the threshold."""
    largest: int
    """In any channel, in steps of 1/255."""
    worst: dict[str, Any] | None
    ignored: int

    def __bool__(self) -> NoReturn:
        raise TypeError("a Difference could be true for alike or for different; use its .passed")


class Verdict(_Answer):
    """True if it passed."""

    passed: bool
    outside: int
    """Pixels outside their bounds."""
    unproven: float
    """The share of pixels whose bounds are too wide to prove anything."""
    worst: dict[str, Any] | None
    blame: list[dict[str, Any]]
    causes: list[str]
    ignored: int

    def __bool__(self) -> bool:
        return self.passed


class Explanation(_Answer):
    color: list[int]
    depth: float
    bounds: dict[str, list[int]]
    steps: list[dict[str, Any]]


def _picture(name: str, picture: Picture | FileName) -> _native.Image | bytes:
    if isinstance(picture, str | os.PathLike):
        return file_name(name, picture)
    return to_image(name, picture)


def diff(
    expected: Picture | FileName, actual: Picture | FileName, **options: Unpack[DiffOptions]
) -> Difference:
    """Compares two pictures, each an array or a file: exactly, unless the options say otherwise."""
    pictures = _picture("expected", expected), _picture("actual", actual)
    return Difference(_native.diff(*pictures, *masks_and_keywords(options)))


def verify(
    source: Source, shot: Picture | FileName | None = None, **options: Unpack[VerifyOptions]
) -> Verdict:
    """Says whether a correct GPU could have drawn `shot`, whose top row is first.

    Without a shot, a trace is replayed on this machine's own driver.
    """
    masks, words = masks_and_keywords(options)
    picture = None if shot is None else _picture("shot", shot)
    if isinstance(picture, bytes):
        words["shot"], picture = [picture], None
    answer = _native.verify(native_source(source, options), picture, masks, words)
    warn(answer.warnings)
    return Verdict(answer)


def explain(
    source: Source,
    x: int,
    y: int,
    *,
    pass_: str | int | None = None,
    **options: Unpack[ExplainOptions],
) -> Explanation:
    """Lists every fragment on a pixel of the picture, or of the target of the pass `pass_`."""
    words = keywords({"x": x, "y": y, "pass": pass_, **options})
    answer = _native.explain(native_source(source, options), words)
    warn(answer.warnings)
    return Explanation(answer)
