"""The demo's ringed gas giant, of radius 1."""

import math

from glb import Glb, Surface, dot, fractal, mix, noise, png, ramp, times, unit

# The way to the demo's sun in the planet's frame; the shadow across the rings is painted in.
SUN = unit((-0.82, 0.48, -0.08))
RINGS = (1.32, 2.25)


def clouds(x, y):
    u, v = x / 768, y / 384
    swirl = fractal(u * 12, v * 22, 12, 4) * (0.6 + 0.5 * noise(0, v * 9, 1))
    bands = fractal(0, v * 13 + 0.22 * swirl, 1, 5)
    color = mix((0.62, 0.36, 0.27), (0.93, 0.72, 0.5), ramp(-0.9, 0, bands))
    color = mix(color, (1, 0.95, 0.84), ramp(0, 0.8, bands))
    return mix(color, (0.45, 0.55, 0.72), 0.8 * ramp(0.18, 0.45, abs(v - 0.5)))


def ring_dust(x, _):
    t = x / 511
    density = 0.55 + 0.36 * fractal(0, t * 11, 1, 6)
    gaps = ramp(0.012, 0.03, abs(t - 0.62)) * ramp(0.002, 0.01, abs(t - 0.88))
    alpha = density * gaps * ramp(0, 0.25, t) * ramp(1, 0.95, t)
    return (*mix((0.6, 0.56, 0.66), (1, 0.86, 0.68), ramp(0.2, 0.9, density)), alpha)


def globe_vertex(u, v):
    around, down = 2 * math.pi * u, math.pi * v
    point = (math.sin(down) * math.sin(around), math.cos(down), math.sin(down) * math.cos(around))
    return point, point, (u, v)


def ring_vertex(u, v):
    radius = RINGS[0] + (RINGS[1] - RINGS[0]) * v
    point = (radius * math.sin(2 * math.pi * u), 0, radius * math.cos(2 * math.pi * u))
    behind = min(dot(point, SUN), 0)
    sunlit = ramp(0.92, 1.1, math.sqrt(radius * radius - behind * behind))
    return point, (0, 1, 0), (v, 0.5), mix((0.08, 0.1, 0.2), times((1, 0.95, 0.9), 0.85), sunlit)


def write_planet(path):
    glb = Glb(["KHR_materials_unlit"])
    air = glb.material("clouds", texture=glb.texture(png(768, 384, clouds), minFilter=9985))
    dust = glb.material("rings", texture=glb.texture(png(512, 1, ring_dust), wrapS=33071),
                        alphaMode="BLEND", doubleSided=True, extensions={"KHR_materials_unlit": {}})
    glb.node("globe", mesh=glb.mesh((Surface().grid(80, 40, globe_vertex), air)))
    glb.node("rings", mesh=glb.mesh((Surface().grid(160, 5, ring_vertex), dust)))
    glb.save(path)
