"""usage: run.py chromium|firefox [UNITTEST-OPTION...]

Runs the tests of this folder in one headless browser. $TOUCHSTONE is the program.
"""

import pathlib
import sys
import unittest

from chromium import Chromium
from firefox import Firefox

FOLDER = pathlib.Path(__file__).resolve().parent
sys.path.append(str(FOLDER.parent / "cli"))


def main(name, *options):
    from report import Report

    kind = {"chromium": Chromium, "firefox": Firefox}[name]
    if not kind.program:
        print(f"skipped: {name} is not on the PATH")
        sys.exit(77)
    with kind() as Report.browser:
        unittest.main(None, argv=[name, "discover", "-s", str(FOLDER), "-p", "*_test.py", *options])


if __name__ == "__main__":
    main(*sys.argv[1:])
