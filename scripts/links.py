"""Checks that each link in the project's Markdown leads to a file, and to a heading in it."""

import re
import subprocess
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CODE = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)
HEADING = re.compile(r"^#+ (.*)", re.MULTILINE)
LINK = re.compile(r"\]\(([\w./-]*)#?([\w-]*)\)")


def prose(page: Path) -> str:
    return CODE.sub("", page.read_text(encoding="utf-8"))


@cache
def anchors(page: Path) -> set[str]:
    headings = HEADING.findall(prose(page))
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


def broken_links(page: Path) -> Iterator[str]:
    for name, anchor in LINK.findall(prose(page)):
        target = page.parent / name if name else page
        if not target.exists():
            yield f"{page.relative_to(ROOT)}: links to {name}, which is not there"
        elif anchor and anchor not in anchors(target):
            yield f"{page.relative_to(ROOT)}: links to {name}#{anchor}, which is not a heading"


def main() -> int:
    names = subprocess.check_output(["git", "ls-files", "*.md"], cwd=ROOT, text=True).splitlines()
    faults = [fault for name in names for fault in broken_links(ROOT / name)]
    for fault in faults:
        print(fault)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
