"""diff, verify and explain answer as the commands do."""

import json
from pathlib import Path

import numpy as np
import pytest
import touchstone
from support import SCENES, covering, noise, program

FOG = SCENES / "programs/table-fog.frame.json"


def assert_same(result, *words, status):
    printed = json.loads(program(*words, "--json", status=status))
    del printed["version"]
    assert printed.items() <= result.json.items()
    assert str(result) == program(*words, status=status).rstrip()


def test_arrays_and_files_compare_alike():
    old = noise(6, 8, 4)
    new = old.copy()
    new[2, 5, 3] ^= 64
    new[0, 0, 0] ^= 1
    touchstone.save_image("old.png", old)
    touchstone.save_image("new.png", new)
    for pair in (old, new), ("old.png", new), (np.asfortranarray(old), Path("new.png")):
        found = touchstone.diff(*pair, threshold=1, output="ours.png")
        assert (found.passed, found.differing, found.largest) == (False, 1, 64)
        assert_same(found, "diff", "old.png", "new.png", "--threshold=1", "-o", "d.png", status=1)
        assert touchstone.diff("ours.png", "d.png").passed
    with pytest.raises(TypeError, match="passed"):
        bool(found)
    with pytest.raises(touchstone.Error, match="expected another file"):
        touchstone.diff("old.png", new, output="old.png")


def test_regions_are_rectangles_arrays_or_files():
    old = noise(6, 8, 3)
    new = old.copy()
    new[1, 2] ^= 1
    mask = np.zeros((6, 8), bool)
    mask[1, 2:4] = True
    touchstone.save_image("mask.png", mask * np.uint8(255))
    for regions in (
        {"ignore": (2, 1, 2, 1)},
        {"ignore": np.array([[2, 1, 1, 1], [7, 5, 1, 1]])},
        {"ignore_mask": mask},
        {"ignore_mask": ["mask.png", mask], "ignore": []},
    ):
        found = touchstone.diff(old, new, **regions)
        assert found.passed and found.ignored == 2


def test_a_view_of_a_rendered_picture_is_not_taken_for_the_picture():
    picture = touchstone.render(covering((4, 4), texture=noise(4, 4, 4)))
    for view in picture[::-1], picture[:2], picture.transpose(1, 0, 2), picture[..., :3]:
        assert touchstone.diff(view, view.copy()).passed
        assert not touchstone.diff(view, picture).passed


@pytest.mark.parametrize(
    "picture", [np.zeros((2, 2, 4)), np.zeros((0, 2, 4), np.uint8), noise(4), noise(4, 2, 2), [[1]]]
)
def test_what_is_no_picture_is_refused(picture):
    with pytest.raises(touchstone.Error, match="actual: expected"):
        touchstone.diff(noise(2, 2, 4), picture)


def test_verify_judges_an_array_as_its_file():
    picture = touchstone.render(FOG)
    assert touchstone.verify(FOG, picture, profile="spec")
    touchstone.save_image("shot.png", picture[::-1])
    for shot in picture[::-1], "shot.png":
        verdict = touchstone.verify(FOG, shot, report="page.html")
        assert not verdict and verdict.causes == ["flipped_rows"]
        assert_same(verdict, "verify", FOG, "shot.png", status=1)
    assert Path("page.html").is_file()
    with pytest.raises(touchstone.Error, match="shot: expected .* found 2x2"):
        touchstone.verify(FOG, picture[:2, :2])


def test_explain_gives_the_pixel():
    explanation = touchstone.explain(FOG, 40, 50, pass_="main")
    assert explanation.color == touchstone.render(FOG)[50, 40].tolist()
    assert_same(explanation, "explain", FOG, 40, 50, status=0)
