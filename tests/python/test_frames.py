"""Arrays become the draws that they stand for."""

import copy
import pickle
import re

import numpy as np
import pytest
import touchstone
from support import SQUARE, covering, noise
from touchstone import Frame, Program, Texture, render

OUTPUT = "layout(location = 0) out vec4 result;\n"
TRIANGLE = np.array([[1, 1], [15, 2], [3, 14]])


def layouts(array):
    """The same values, laid out in other ways."""
    yield array
    yield np.asfortranarray(array)
    yield array[::-1].copy()[::-1]
    yield np.repeat(array, 2, axis=1)[:, ::2]
    yield array.astype(array.dtype.newbyteorder())


def test_every_part_of_a_vertex_goes_where_a_frame_file_has_it():
    texels = noise(4, 4, 4)
    state = {"specular": True, "blend": "alpha", "depth_write": True}
    vertices = [
        [1, 1, 0.25, 1, "#10203040", 0, 0, "#010203"],
        [15, 2, 0.5, 0.5, "#50607080", 2, 0, "#040506"],
        [3, 14, 0.75, 0.25, "#90a0b0c0", 0, 3, "#070809"],
    ]
    draw = {"vertices": vertices, "texture": "t", **state}
    expected = touchstone.render_with_depth(
        {"frame": 1, "size": [16, 16], "textures": {"t": texels}, "draws": [draw]}
    )
    assert expected[0][4, 4, :3].any()
    arrays = {
        "positions": np.array([vertex[:4] for vertex in vertices]),
        "colors": np.arange(16, 208, 16).reshape(3, 4),
        "uv": np.array([[0, 0], [2, 0], [0, 3]]),
        "speculars": np.arange(1, 10).reshape(3, 3) / 255,
        "indices": np.int16([[0, 1, 2]]),
        "texture": texels,
    }
    for each in zip(*map(layouts, arrays.values()), strict=True):
        frame = Frame((16, 16)).draw(**dict(zip(arrays, each, strict=True)), **state)
        assert all(map(np.array_equal, touchstone.render_with_depth(frame), expected))


@pytest.mark.parametrize("shape", [(3, 5), (3, 5, 1), (3, 5, 3), (3, 5, 4)])
def test_a_texture_is_gray_rgb_or_rgba(shape):
    texels = noise(*shape)
    expected = np.full((3, 5, 4), 255, np.uint8)
    expected[..., : 4 if shape[-1] == 4 else 3] = texels.reshape(3, 5, -1)
    assert np.array_equal(render(covering((5, 3), texture=texels, filter="point")), expected)
    assert np.array_equal(render(Frame((5, 3)).copy(texels)), expected)


@pytest.mark.parametrize(
    "dtype, full",
    [("u2", 65535), ("f2", 1), (">f4", 1), ("f8", 1), ("i4", -(2**20)), ("u4", 2**31)],
)
def test_programs_sample_other_types(dtype, full):
    shares = np.array([[[0, 1, 0, 1], [1, 0, 1, 1]]])
    prefix = {"i4": "i", "u4": "u"}.get(dtype, "")
    program = Program(
        glsl=f"""{OUTPUT} layout(binding = 1) uniform {prefix}sampler2D t; void main() {{
        result = vec4(texelFetch(t, ivec2(gl_FragCoord), 0)) / {full if prefix else 1}.0; }}""",
        textures={"t": {"texture": (shares * full).astype(dtype), "filter": "point"}},
    )
    assert np.array_equal(render(covering((2, 1), program=program)), shares * 255)


def test_a_cube_is_a_stack_of_arrays():
    faces = np.arange(6, dtype=np.uint8).reshape(6, 1, 1) * 40
    program = Program(
        glsl=f"""{OUTPUT} layout(binding = 1) uniform samplerCube t;
        void main() {{ result = textureLod(t, vec3(0, 0, 1), 0); }}""",
        textures={"t": Texture.stack("cube", faces)},
    )
    assert render(covering((1, 1), program=program)).tolist() == [[[160, 160, 160, 255]]]


def test_a_draw_keeps_the_values_that_it_was_given():
    texels, corners = np.zeros((1, 1, 3), np.uint8), SQUARE - 0.5
    program = Program(
        glsl=f"""{OUTPUT} layout(binding = 0) uniform U {{ float blue; }};
        layout(binding = 1) uniform sampler2D t;
        void main() {{ result = vec4(texture(t, vec2(0.5)).rg, blue, 1); }}""",
        textures={"t": texels},
    )
    frame = Frame((3, 1))
    for red, blue in (10, 0), (10, 1), (30, 0.2):
        texels[..., 0], program.uniforms["blue"] = red, np.float32(blue)
        frame.draw(corners, primitive="fan", program=program)
        corners[:, 0] += 1
    assert render(frame)[0, :, :3].tolist() == [[10, 0, 0], [10, 0, 255], [30, 0, 51]]


@pytest.mark.parametrize("kind, value", [("flat in int", 51.0), ("in float", 51.25)])
def test_varyings_take_the_type_of_their_input(kind, value):
    glsl = f"{OUTPUT} layout(location = 0) {kind} v; void main() {{ result = vec4(v / 255.0); }}"
    frame = covering((1, 1), program=Program(glsl=glsl), varyings=np.full((4, 1), value))
    assert render(frame).tolist() == [[[51] * 4]]


def test_a_vertex_program_takes_attributes_of_any_type():
    vertex = Program(
        glsl="""layout(location = 0) in vec2 corner; layout(location = 1) in vec4 tint;
        layout(location = 0) out vec4 color; layout(binding = 0) uniform U { mat4 m; };
        void main() {
          color = tint; gl_Position = m * vec4(corner.x + gl_InstanceIndex, corner.y, 0, 1); }""",
        uniforms={"m": np.array([[1, 0, 0, -1], [0, 2, 0, -1], [0, 0, 1, 0], [0, 0, 0, 1]]).T},
    )
    tints = np.uint8([[1, 2, 3, 255], [4, 5, 6, 255]])
    for corners in [*layouts(SQUARE), SQUARE.astype("f2"), SQUARE.astype(">i2")]:
        attributes = {0: corners, 1: {"values": tints, "normalized": True, "divisor": 1}}
        frame = Frame((2, 1)).draw_program(vertex, attributes, primitive="fan", instances=2)
        assert np.array_equal(render(frame)[0], tints)


def test_a_pass_draws_to_a_texture():
    samples = Texture.color_target(samples=4)
    frame = Frame((2, 1)).begin_pass(samples, Texture.depth_target(samples=4), name="first")
    frame.clear((0, 200, 0)).draw(SQUARE * (0.5, 1) - 0.5, primitive="fan", colors="#c80000")
    assert render(frame.begin_main_pass().copy(samples))[0, :, :2].tolist() == [
        [100, 100],
        [0, 200],
    ]


def test_an_empty_draw_draws_nothing():
    frame = Frame((1, 1)).clear((1.0, 0.0, 0.2)).draw(np.empty((0, 3)), indices=[])
    with pytest.warns(touchstone.InputWarning, match="wrote no pixel"):
        assert render(frame).tolist() == [[[255, 0, 51, 255]]]


@pytest.mark.parametrize(
    "keywords, message",
    [
        ({"positions": TRIANGLE.ravel()}, "positions: expected numbers of shape (n, 2) or"),
        ({"positions": [[0, 0], [1]]}, "positions: expected"),
        ({"positions": TRIANGLE * 1j}, "found complex128 of shape (3, 2)"),
        ({"uv": SQUARE}, "uv: expected numbers of shape (3, 2), found int64 of shape (4, 2)"),
        ({"colors": (255.0, 0, 0)}, "colors: expected floats from 0 to 1, found 0.0 to 255.0"),
        ({"colors": (np.nan, 0, 0)}, "colors: expected floats from 0 to 1"),
        ({"colors": "#12345g"}, "colors: expected #rrggbb"),
        ({"colors": "#12  34"}, "colors: expected #rrggbb"),
        ({"indices": [0, 1, -1]}, "indices: expected integers from 0"),
        ({"indices": [0, 1, 2.0]}, "indices: expected integers"),
        ({"indices": [0, 1, 3]}, "<frame>: draws[0]: "),
        ({"texture": np.zeros((2, 2, 2), np.uint8)}, "texture: expected the shape"),
        ({"texture": np.zeros((2, 2), np.int64)}, "found int64 of shape (2, 2)"),
        ({"texture": np.zeros((2, 2), np.float32)}, "<frame>: draws[0]"),
        ({"depth_tset": "less"}, 'the nearest is "depth_test"'),
        ({"program": Program(glsl="void main() { oops; }", name="mine")}, "mine:1"),
    ],
)
def test_bad_arrays_are_named(keywords, message):
    with pytest.raises(touchstone.Error, match=re.escape(message)):
        render(Frame((16, 16)).draw(**{"positions": TRIANGLE, **keywords}))


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda frame: pickle.loads(pickle.dumps(frame))]
)
def test_a_copy_of_a_frame_goes_its_own_way(duplicate):
    texels = noise(2, 2, 4)
    frame = covering((2, 2), texture=texels, filter="point")
    other = duplicate(frame)
    assert np.array_equal(render(other), texels)
    assert np.array_equal(render(other.copy(~texels)), ~texels)
    assert np.array_equal(render(frame), texels)


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_what_cannot_be_pickled_says_so(protocol):
    for each in touchstone.load(Frame((1, 1))), touchstone.Device(threads=1):
        with pytest.raises(TypeError, match="in each process"):
            pickle.dumps(each, protocol)


def test_bad_programs_are_named():
    with pytest.raises(touchstone.Error, match="glsl: expected the shader's text"):
        Program(glsl=b"void main() {}")
    with pytest.raises(touchstone.Error, match="spirv: expected the module's bytes"):
        Program(spirv=np.zeros(8, np.uint32))
    with pytest.raises(touchstone.Error, match="attributes: expected a dict"):
        Frame((1, 1)).draw_program(Program("a.vert"), [SQUARE])
