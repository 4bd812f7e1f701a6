"""Inputs and options give what the program gives."""

import json
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import touchstone
from support import ROOT, SCENES, SHIP, noise, program
from touchstone import _options

BALL = {"camera": {"position": [0, 0, -3]}, "world": [{"mesh": "sphere"}], "size": [48, 32]}


@pytest.mark.parametrize("name", ["models/gltf.scene.json", "programs/pixel-lighting.frame.json"])
def test_a_file_gives_its_golden(name):
    golden = touchstone.load_image(ROOT / "golden" / (name.split(".")[0] + ".png"))
    assert np.array_equal(touchstone.render(SCENES / name), golden)


@pytest.mark.parametrize(
    "options, words",
    [
        ({"view": (30.5, -20), "up": "-z"}, "--view 30.5,-20 --up=-z"),
        ({"view": "top", "orthographic": True, "backdrop": False}, "--view top --orthographic"),
        (
            {"background": (16, 32, 48, 64), "supersample": 2},
            "--background 10203040 --supersample 2",
        ),
        ({"background": np.array([1, 0.5, 0]), "time": None}, "--background ff8000"),
        ({"look": "enhanced", "threads": np.int64(1)}, "--look enhanced"),
    ],
)
def test_keywords_are_the_programs_options(options, words):
    program("render", SHIP, "-o", "a.png", "--size", "64x40", *words.split())
    picture = touchstone.render(SHIP, size=np.array([64, 40]), **options)
    assert picture.dtype == np.uint8 and picture.shape == (40, 64, 4)
    assert np.array_equal(picture, touchstone.load_image("a.png"))


@pytest.mark.parametrize(
    "command, typed, others",
    [
        ("render", _options.RenderOptions, {"output", "depth", "require_device"}),
        ("verify", _options.VerifyOptions, set()),
        ("explain", _options.ExplainOptions, {"pass"}),
        ("diff", _options.DiffOptions, set()),
    ],
)
def test_every_option_has_a_type(command, typed, others):
    options = re.findall(r"^  (?:-\w,)?--([\w-]+)", program(command, "--help"), re.MULTILINE)
    keywords = {option.replace("-", "_") for option in options} - {"help", "json"}
    assert keywords == set(typed.__annotations__) | others


def test_a_dict_is_a_file_in_the_working_folder():
    texels = noise(8, 8, 3)
    touchstone.save_image("t.png", texels)

    def scene(texture, **more):
        return {**BALL, "world": [{"mesh": "sphere", "material": {"texture": texture}}], **more}

    Path("a.scene.json").write_text(json.dumps(scene({"file": "t.png"}, scene=1)))
    expected = touchstone.render("a.scene.json")
    assert not np.array_equal(expected, touchstone.render(BALL))
    for same in (
        scene({"file": Path("t.png")}),
        scene(touchstone.Texture(texels), camera={"position": np.float32([0, 0, -3])}),
        scene("t", textures={"t": texels}),
        scene("t", textures={"t": {"file": "t.png"}}),
    ):
        assert np.array_equal(touchstone.render(same), expected)


def test_loading_capturing_and_keeping_a_device_change_nothing():
    expected = touchstone.render(SHIP, size=(40, 30), supersample=2)
    loaded = touchstone.load(SHIP, size=(40, 30), supersample=2)
    touchstone.capture(loaded, "ship.frame.json")
    device = touchstone.Device(threads=2)
    with ThreadPoolExecutor(3) as pool:
        for picture in pool.map(device.render, [loaded, "ship.frame.json"] * 4):
            assert np.array_equal(picture, expected)
    with pytest.raises(touchstone.Error, match="size: the input is loaded already"):
        touchstone.render(loaded, size=(8, 8))


def test_depth_is_that_of_the_draws():
    frame = touchstone.Frame((4, 2)).clear(depth=0.25).clear(depth=0.5, rect=(3, 1, 1, 1))
    _, depth = touchstone.render_with_depth(frame)
    assert depth.dtype == np.float32
    assert depth.tolist() == [[0.25] * 4, [0.25] * 3 + [0.5]]


def test_the_interpreter_may_exit_while_a_daemon_thread_renders():
    script = """if True:
        import threading, touchstone
        frame, started = touchstone.Frame((256, 256)), threading.Event()
        def draw():
            while True:
                touchstone.render(frame)
                started.set()
        threading.Thread(target=draw, daemon=True).start()
        started.wait()
    """
    for _ in range(3):
        subprocess.run([sys.executable, "-B", "-c", script], check=True)


def test_a_picture_is_not_taken_for_an_input():
    touchstone.save_image("shot.png", noise(4, 4))
    with pytest.raises(touchstone.Error, match="shot.png: expected a frame.*found a picture"):
        touchstone.render("shot.png")


def test_other_threads_run_during_a_render():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # So that the lock changes hands only when it is released.
    try:
        started, order = threading.Event(), []
        loaded = touchstone.load(SHIP, size=(1024, 1024), supersample=2)

        def draw():
            started.set()
            for _ in range(200):
                if "other" not in order:
                    touchstone.render(loaded, threads=1)
            order.append("drawn")

        thread = threading.Thread(target=draw)
        thread.start()
        started.wait()
        order.append("other")
        thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert order == ["other", "drawn"]


def test_a_files_name_may_be_any_bytes():
    name = os.fsdecode(b"caf\xe9 \xe2\x98\x83.json")
    with pytest.raises(touchstone.Error, match="☃.json"):
        touchstone.render(name)
    Path(name).write_text('{"frame": 1, "size": [3, 2]}')
    assert touchstone.render(name).shape == (2, 3, 4)


def test_warnings_point_at_the_caller():
    frame = touchstone.Frame((4, 4)).draw([[0, 0], [np.nan, 0], [0, 4]])
    with pytest.warns(touchstone.InputWarning, match="dropped") as heard:
        touchstone.render(frame)
    assert heard[0].filename == __file__


@pytest.mark.parametrize(
    "source, options, message",
    [
        ("absent.glb", {}, "absent.glb: "),
        (7, {}, "source: expected a path, a dict"),
        ("a\0b", {}, "source: expected a path"),
        (BALL, {"sise": (1, 1)}, 'the nearest is "size"'),
        (BALL, {"size": (8.5, 8)}, "size: expected a whole number"),
        (BALL, {"size": 8}, "size: expected a size"),
        (BALL, {"size": (0, 8)}, "size: "),
        (BALL, {"look": "shiny"}, "look: expected one of reference"),
        (BALL, {"backdrop": "no"}, "backdrop: expected True or False"),
        (BALL, {"background": (300, 0, 0)}, "background: expected integers from 0 to 255"),
        (BALL, {"frame": 2}, "is for traces"),
        ({"wrld": []}, {}, '<dict>: wrld: unknown key "wrld"'),
        ({"size": [float("nan"), 1]}, {}, "size: Out of range"),
        ({"world": [object()]}, {}, "world: expected plain data"),
    ],
)
def test_bad_input_is_one_error(source, options, message):
    with pytest.raises(touchstone.Error, match=re.escape(message)):
        touchstone.render(source, **options)


def test_the_version_is_the_programs():
    assert f" {touchstone.__version__} " in program("--version").replace(",", " ")
