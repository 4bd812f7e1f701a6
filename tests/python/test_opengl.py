"""use_opengl, each time in a process of its own."""

import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import touchstone
from support import program, pytest_run, python
from touchstone import _native

pytest.importorskip("OpenGL")

DRAW = """
import ctypes
import numpy as np
from OpenGL import EGL, GL

def draw():
    display, config = EGL.eglGetDisplay(EGL.EGL_DEFAULT_DISPLAY), EGL.EGLConfig()
    EGL.eglInitialize(display, None, None)
    EGL.eglBindAPI(EGL.EGL_OPENGL_API)
    wanted = [EGL.EGL_SURFACE_TYPE, EGL.EGL_PBUFFER_BIT, EGL.EGL_NONE]
    EGL.eglChooseConfig(display, wanted, ctypes.pointer(config), 1, ctypes.pointer(EGL.EGLint()))
    size = [EGL.EGL_WIDTH, 4, EGL.EGL_HEIGHT, 2, EGL.EGL_NONE]
    surface = EGL.eglCreatePbufferSurface(display, config, size)
    context = EGL.eglCreateContext(display, config, EGL.EGL_NO_CONTEXT, None)
    EGL.eglMakeCurrent(display, surface, surface, context)
    assert b"Touchstone" in GL.glGetString(GL.GL_RENDERER)
    GL.glColor3ub(255, 128, 0)
    GL.glRectf(-1, 0, 0, 1)
    pixels = GL.glReadPixels(0, 0, 4, 2, GL.GL_RGB, GL.GL_UNSIGNED_BYTE)
    return np.frombuffer(pixels, np.uint8).reshape(2, 4, 3)[::-1]
"""
USE = "import touchstone; touchstone.use_opengl()\n"
START_EGL = "import ctypes; ctypes.CDLL('libEGL.so.1').eglQueryString(None, 0x3055)\n"


@pytest.fixture(autouse=True)
def with_the_golden():
    try:
        _native.driver_environment({})
    except touchstone.Error as error:
        pytest.skip(str(error))
    corner = np.zeros((2, 4, 3), np.uint8)
    corner[0, :2] = 255, 128, 0
    touchstone.save_image("golden/corner.png", corner)
    Path("corner.py").write_text(DRAW)


def test_an_opengl_golden_test_passes():
    Path("conftest.py").write_text(USE)
    Path("test_a.py").write_text(
        "from corner import draw\ndef test_a(golden): golden(draw(), 'corner')"
    )
    assert "1 passed" in pytest_run()


def test_the_program_runs_one_too():
    script = USE + "import corner; corner.draw()"
    assert "1 passed" in program("run", "--test=corner", "--", sys.executable, "-c", script)


def test_it_may_follow_loading_libegl_and_be_called_again():
    python("-c", f"import ctypes; ctypes.CDLL('libEGL.so.1')\n{USE}{DRAW}\ndraw()\n{USE}draw()")


def test_glx_finds_the_driver():
    if not shutil.which("xvfb-run"):
        pytest.skip("it needs xvfb-run")
    script = f"""import ctypes; gl = ctypes.CDLL('libGL.so.1')\n{USE}
x11 = ctypes.CDLL('libX11.so.6')
x11.XOpenDisplay.restype, gl.glXQueryServerString.restype = ctypes.c_void_p, ctypes.c_char_p
print(gl.glXQueryServerString(ctypes.c_void_p(x11.XOpenDisplay(None)), 0, 1))"""
    run = "import os, sys; os.execvp('xvfb-run', ['xvfb-run', '-a', *sys.argv[1:]])"
    assert "Touchstone" in python("-c", run, sys.executable, "-c", script)


@pytest.mark.parametrize(
    "before, environment, cause",
    [
        ("import OpenGL.platform\n", {}, "OpenGL.platform has been imported"),
        (START_EGL, {}, "this process has loaded another driver, libEGL_"),
        (START_EGL, {"__EGL_VENDOR_LIBRARY_FILENAMES": "absent.json"}, "EGL has looked"),
    ],
)
def test_it_says_when_it_is_too_late(before, environment, cause):
    assert f"too late, since {cause}" in python("-c", before + USE, status=1, **environment)
