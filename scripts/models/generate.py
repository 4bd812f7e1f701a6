#!/usr/bin/env python3
"""Writes the models that the demo and the golden scenes draw into scenes/assets."""

import pathlib
import sys

sys.dont_write_bytecode = True

from planet import write_planet
from ship import write_ship

folder = pathlib.Path(__file__).resolve().parents[2] / "scenes" / "assets"
write_ship(folder / "ship.glb")
write_planet(folder / "planet.glb")
