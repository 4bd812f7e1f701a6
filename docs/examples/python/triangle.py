"""Draws a triangle through the C interface, checks a pixel, and saves the picture.

usage: triangle.py OUT.png [PATH-TO-libtouchstone_c.so]
"""

import ctypes
import sys
from ctypes import POINTER, byref, c_char_p, c_float, c_int32, c_size_t, c_uint32, c_void_p


def members(kind, names):
    return [(name, kind) for name in names.split()]


class Vertex(ctypes.Structure):
    _fields_ = [
        *members(c_float, "x y z rhw"),
        *members(c_uint32, "color specular"),
        *members(c_float, "u v"),
    ]


class Draw(ctypes.Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("name", c_char_p),
        ("vertices", POINTER(Vertex)),
        ("vertex_count", c_size_t),
        ("indices", c_void_p),
        ("index_count", c_size_t),
        *members(c_uint32, "index_bits primitive"),
        ("texture", c_void_p),
        *members(c_uint32, "filter address_u address_v depth_test depth_write cull"),
        *members(c_void_p, "blend blend_alpha alpha_test"),
        ("color_mask", c_char_p),
        *members(c_void_p, "scissor fog stage2"),
        ("specular", c_uint32),
    ]


class Pixels(ctypes.Structure):
    _fields_ = [
        ("struct_size", c_size_t),
        ("data", c_void_p),
        ("data_size", c_size_t),
        *members(c_int32, "width height"),
        ("pitch", c_size_t),
        *members(c_uint32, "format bottom_up"),
    ]


def sized(struct, **values):
    return byref(struct(ctypes.sizeof(struct), **values))


def open_library(path):
    """Returns call(name, *arguments), which runs touchstone_NAME and raises if that fails."""
    library = ctypes.CDLL(path)
    library.touchstone_message.restype = c_char_p

    def call(name, *arguments):
        if getattr(library, f"touchstone_{name}")(*arguments) != 0:
            raise RuntimeError(library.touchstone_message().decode())

    return call


def main(out, path="libtouchstone_c.so.1"):
    call = open_library(path)
    side = 64
    builder, frame, device = c_void_p(), c_void_p(), c_void_p()
    corners = [Vertex(x, y, 0, 1, 0xFFFF8000) for x, y in [(32, 4), (60, 58), (4, 58)]]
    call("builder_create", side, side, byref(builder))
    call("builder_draw", builder, sized(Draw, vertices=(Vertex * 3)(*corners), vertex_count=3))
    call("builder_finish", builder, byref(frame))

    rgba = ctypes.create_string_buffer(4 * side * side)
    pixels = sized(
        Pixels, data=ctypes.addressof(rgba), data_size=len(rgba), width=side, height=side
    )
    call("device_create", None, byref(device))
    call("render", device, frame, pixels, None)
    call("save_png", pixels, out.encode())
    for handle in (device, frame, builder):
        call("release", handle)

    middle = 4 * (side // 2 * side + side // 2)
    if rgba[middle : middle + 4] != bytes([255, 128, 0, 255]):
        sys.exit("expected the middle pixel to be orange")


if __name__ == "__main__":
    main(*sys.argv[1:])
