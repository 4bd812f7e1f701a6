"""The fixture `golden`, from the first run to a changed picture."""

from pathlib import Path

import numpy as np
import pytest
import touchstone
from support import program, pytest_run

TESTS = """
import numpy as np, pytest, touchstone
from shades import SHADE

IDS = ["a", "A", "a/b", "a_b", "..", "<é>", "x" * 300, "x" * 301]

@pytest.mark.parametrize("index", range(len(IDS)), ids=IDS)
def test_named(golden, index):
    golden(np.full((2, 3), index, np.uint8))

class TestGroup:
    def test_elsewhere(self, golden, monkeypatch, tmp_path):
        monkeypatch.chdir(tmp_path)
        golden(np.full((2, 3), SHADE, np.uint8), threshold=1)

def test_frame(golden):
    triangle = [[-1, -1], [20, -1], [-1, 20]]
    golden(touchstone.Frame((4, 4)).draw(triangle, colors=(SHADE, 0, 0), name="sail"), "hud/sail")
"""
ONE_PIXEL = "import numpy as np\ndef test_it(golden): golden(np.uint8([[1]]))\n"


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


@pytest.mark.parametrize("workers", ["0", "2"])
def test_results_are_reported_and_approved_by_the_program(workers):
    write("tests/test_a.py", TESTS)
    write("tests/shades.py", "SHADE = 10")
    printed = pytest_run("-n", workers, status=1)
    assert "10 failed" in printed and "approve: touchstone approve hud/sail" in printed
    assert "touchstone report: touchstone-out/report.html" in printed
    assert not Path("golden").exists()
    assert "10 failed" in program("report")

    program("approve", "--all")
    goldens = {str(file).lower() for file in Path("golden").rglob("*.png")}
    assert len(goldens) == 10
    assert touchstone.load_image("golden/tests/test_a/TestGroup/test_elsewhere.png")[0, 0, 0] == 10
    assert "golden/tests/test_a/test_named[a].png" in goldens
    assert "10 passed" in pytest_run("-n", workers)

    write("tests/shades.py", "SHADE = 11")
    printed = pytest_run("-n", workers, status=1)
    assert "1 failed, 9 passed" in printed and "sail" in printed.split("last written by")[1]
    write("tests/shades.py", "SHADE = 12")
    assert "shades.py has changed" in program("approve", "hud/sail", status=2)


def test_folders_start_from_the_root_and_later_pictures_are_numbered(monkeypatch):
    write("pytest.ini", "[pytest]\ntouchstone_golden = tests/pictures\ntouchstone_out = out")
    write(
        "tests/test_b.py",
        "import numpy as np\ndef test_two(golden):\n"
        "    for shade in 1, 2: golden(np.full((1, 1), shade, np.uint8))",
    )
    touchstone.save_image("tests/pictures/tests/test_b/test_two.png", np.ones((1, 1), np.uint8))
    monkeypatch.chdir("tests")
    assert "pictures/tests/test_b/test_two-2.png" in pytest_run(status=1)
    program("approve", "--all", "--golden", "pictures", "--out", "../out")
    pytest_run()


def test_a_run_with_no_golden_is_left_alone():
    write("test_c.py", "import sys\ndef test_c(): assert 'touchstone._native' not in sys.modules")
    assert "touchstone" not in pytest_run()
    assert not Path("touchstone-out").exists()


def test_a_name_may_be_a_path_under_xdist():
    write(
        "test_d.py",
        "import numpy as np, pathlib\ndef test_d(golden):\n"
        "    for name in pathlib.Path('a/b'), np.str_('a/b'): golden(np.uint8([[1]]), name)",
    )
    touchstone.save_image("golden/a/b.png", np.uint8([[1]]))
    assert "1 passed" in pytest_run("-n", "1")


def test_files_of_one_name_outside_the_root_keep_their_packages():
    write("ci/pytest.ini", "[pytest]")
    for package in "a", "b":
        write(f"{package}/__init__.py", "")
        write(f"{package}/test_e.py", ONE_PIXEL)
    pytest_run("-c", "ci/pytest.ini", "a", "b", status=1)
    program("approve", "--all", "--golden", "ci/golden", "--out", "ci/touchstone-out")
    assert {file.parts[2] for file in Path("ci").glob("golden/*/test_e/test_it.png")} == {"a", "b"}


def test_a_result_depends_on_the_files_of_tests_that_it_imports():
    write("test_base.py", "SHADE = 1\n" + ONE_PIXEL)
    write("test_middle.py", "from test_base import SHADE\n" + ONE_PIXEL)
    write("test_top.py", "import test_middle\n" + ONE_PIXEL)
    write("test_apart.py", ONE_PIXEL)
    pytest_run(status=1)
    write("test_base.py", "SHADE = 2\n" + ONE_PIXEL)
    assert "test_base.py has changed" in program("approve", "test_top/test_it", status=2)
    program("approve", "test_apart/test_it")


@pytest.mark.parametrize(
    "picture, options, message",
    [
        (None, {}, "picture: expected a numpy array of uint8, or"),
        ("ship.glb", {"size": (8, 8)}, "size: give this to touchstone.load"),
        (np.uint8([[1]]), {"out": "results"}, 'unknown option "out": valid are ignore, '),
    ],
)
def test_mistakes_are_named(golden, picture, options, message):
    with pytest.raises(touchstone.Error, match=message):
        golden(picture, **options)
