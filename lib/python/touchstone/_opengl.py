"""Puts this process's OpenGL on Touchstone's driver."""

import ctypes
import os
import re
import sys
from pathlib import Path
from typing import Unpack

from . import _native
from ._errors import Error
from ._options import SoftwareOptions, keywords

# For each library: the module that settles its choice as it is imported, and the value for EGL.
_HEADLESS = {
    "MUJOCO_GL": ("mujoco", "egl"),
    "PYGLET_HEADLESS": ("pyglet.gl", "True"),
    "PYOPENGL_PLATFORM": ("OpenGL.platform", "egl"),
}
# libglvnd's vendors, other than ours, and the Mesa that goes around libglvnd.
_OTHER_DRIVER = re.compile(r"/(lib(?:EGL_|GLX_|OSMesa)(?!touchstone)[^/\n]*)$", re.MULTILINE)


def _too_late(cause: str) -> Error:
    return Error(
        f"use_opengl: it is too late, since {cause}. Call it before any OpenGL library is "
        "imported, or start Python with `touchstone run -- python ...`"
    )


def _library_settings() -> dict[str, str]:
    """With no X server the libraries must use EGL; and they may never use OSMesa."""
    settings = {}
    for variable, (module, value) in _HEADLESS.items():
        now = os.environ.get(variable)
        if now == "osmesa" or not (now or os.environ.get("DISPLAY")):
            if module in sys.modules:
                raise _too_late(f"{module} has been imported without {variable}={value}")
            settings[variable] = value
    return settings


def _egl_has_a_driver() -> bool:
    """libEGL looks for drivers once, at its first call. Without any, it has no platforms."""
    query = ctypes.CDLL("libEGL.so.1").eglQueryString
    query.restype = ctypes.c_char_p
    egl_extensions = 0x3055
    return b"platform_surfaceless" in (query(None, egl_extensions) or b"")


def use_opengl(**options: Unpack[SoftwareOptions]) -> None:
    """Makes Touchstone the OpenGL driver of this process, and of those that it starts.

    Call it before importing pyglet, PyOpenGL, MuJoCo or moderngl. It raises Error if the process
    has chosen another driver already.
    """
    libraries = Path("/proc/self/maps").read_text(errors="replace")
    if other := _OTHER_DRIVER.search(libraries):
        raise _too_late(f"this process has loaded another driver, {other[1]}")
    settings = _library_settings()
    for variable, value in _native.driver_environment(keywords(options)).items():
        settings[variable] = os.fsdecode(value)
    # The loader has read its path already, but a library that is loaded is found by its name.
    folder = Path(settings["__EGL_VENDOR_LIBRARY_FILENAMES"]).parent
    try:
        ctypes.CDLL(str(folder / "libGLX_touchstone.so.0"))
    except OSError as error:
        raise Error(f"use_opengl: cannot load the driver: {error}") from None
    os.environ.update(settings)
    if "PYGLET_HEADLESS" in settings and "pyglet" in sys.modules:  # It has read the variable.
        sys.modules["pyglet"].options["headless"] = True
    if "/libEGL.so" in libraries and not _egl_has_a_driver():
        raise _too_late("EGL has looked for its drivers already")
