"""The examples of the package's guide run as they stand."""

import re
import shutil
from pathlib import Path

import pytest
from support import ROOT, SHIP, program, pytest_run, python

GUIDE = (ROOT / "docs/guides/python.md").read_text()


@pytest.mark.parametrize("number", range(GUIDE.count("```python")))
def test_example(number):
    example = re.findall(r"```python\n(.*?)```", GUIDE, re.DOTALL)[number]
    shutil.copy(SHIP, ".")
    if not example.startswith("# test_ship.py"):
        python("-W", "error::UserWarning", "-c", example)
        return
    Path("test_ship.py").write_text(example)
    assert "golden/test_ship/test_ship[front].png" in pytest_run(status=1)
    program("approve", "--all")
    pytest_run()
