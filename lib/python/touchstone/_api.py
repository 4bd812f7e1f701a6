"""The names that `touchstone` offers."""

from ._arrays import Picture, load_image, save_image
from ._checks import Difference, Explanation, Verdict, diff, explain, verify
from ._errors import DeviceUnavailable, Error, InputWarning
from ._frames import Frame
from ._opengl import use_opengl
from ._rendering import Device, Input, Source, capture, load, render, render_with_depth
from ._resources import Program, Texture

__all__ = [
    "Device",
    "DeviceUnavailable",
    "Difference",
    "Error",
    "Explanation",
    "Frame",
    "Input",
    "InputWarning",
    "Picture",
    "Program",
    "Source",
    "Texture",
    "Verdict",
    "capture",
    "diff",
    "explain",
    "load",
    "load_image",
    "render",
    "render_with_depth",
    "save_image",
    "use_opengl",
    "verify",
]
