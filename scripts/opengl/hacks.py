"""Runs every OpenGL hack of xscreensaver, for a crash or a call that the driver lacks."""

import argparse
import re
import sys

import catalog
import drivers
from programs import PICTURES, run_live


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--filter", default="", help="only the names that this pattern is found in")
    pattern = parser.parse_args().filter
    hacks = [hack for hack in catalog.all_hacks() if re.search(pattern, hack.name)]
    failed = 0
    with drivers.x_server() as server:
        for hack in hacks:
            if fault := run_live(hack, server, PICTURES / f"hacks/{hack.name}.png"):
                print(f"{hack.name}: {fault}", flush=True)
                failed += 1
    print(f"{len(hacks) - failed} of {len(hacks)} hacks drew {catalog.Program.swaps} frames")
    return 1 if failed or not hacks else 0


if __name__ == "__main__":
    sys.exit(main())
