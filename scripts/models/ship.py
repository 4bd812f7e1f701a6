"""The demo's ship: lofted shapes covered in armor plates. Its left half is built, and mirrored."""

import math
import random

from glb import Glb, Surface, add, cross, dot, fractal, mean, mix, png, sub, times, unit

WHITE, GRAY, SLATE = (0.93, 0.93, 0.92), (0.62, 0.65, 0.7), (0.27, 0.3, 0.36)
ORANGE, STEEL, SOOT = (1, 0.42, 0.1), (0.5, 0.5, 0.54), (0.13, 0.13, 0.16)
ENGINE = (2.15, 0.05)  # The x and y of a nacelle's axis.
TILE = 2.6  # The length that the hull's texture covers.


def curve(keys, at):
    """Interpolates rows that start with a rising first number."""
    for before, after in zip(keys, keys[1:]):
        if at <= after[0]:
            break
    return mix(before[1:], after[1:], (at - before[0]) / (after[0] - before[0]))


def face_normal(corners):
    return cross(sub(corners[2], corners[0]), sub(corners[3], corners[1]))


def hull_uv(point, normal):
    axis = max(range(3), key=lambda k: abs(normal[k]))
    return times(((point[2], point[1]), (point[0], point[2]), (point[0], point[1]))[axis], 1 / TILE)


class Shipyard:
    def __init__(self):
        self.surfaces = {name: Surface() for name in ("paint", "metal", "glass", "lamp")}
        self.random = random.Random(5)

    def flat(self, material, corners, normals, color):
        surface, facing = self.surfaces[material], face_normal(corners)
        textured = material in ("paint", "metal")
        surface.quad(*(
            surface.vertex(p, n, hull_uv(p, facing) if textured else (0, 0), color)
            for p, n in zip(corners, normals)
        ))

    def plate(self, material, corners, normals, color):
        """A raised panel, whose beveled border darkens into the seam."""
        color = times(color, self.random.uniform(0.86, 1))
        surface, facing, top, outward = self.surfaces[material], face_normal(corners), [], []
        for k, corner in enumerate(corners):
            sides = [sub(corners[k - 1], corner), sub(corners[(k + 1) % 4], corner)]
            inset = add(*(times(s, min(0.3, 0.02 / (math.sqrt(dot(s, s)) + 1e-9))) for s in sides))
            top.append(add(add(corner, inset), times(normals[k], 0.012)))
            outward.append(unit(sub(normals[k], times(unit(inset), 0.9))))
        first = len(surface.positions)
        self.flat(material, top, normals, color)
        for corner, normal in zip(corners, outward):
            surface.vertex(corner, normal, hull_uv(corner, facing), times(color, 0.62))
        for k in range(4):
            surface.quad(first + 4 + k, first + 4 + (k + 1) % 4, first + (k + 1) % 4, first + k)

    def loft(self, rings, style, rounded=False, flowing=True):
        """Skins `rings`. `style(i, j)` gives a cell's material, color and whether it is a plate.
        Shading is smooth round the rings if `rounded`, and along them if `flowing`."""
        cells = {(i, j): [(i, j), (i, j + 1), (i + 1, j + 1), (i + 1, j)]
                 for i in range(len(rings) - 1) for j in range(len(rings[0]) - 1)}
        facing = {at: face_normal([rings[i][j] for i, j in cell]) for at, cell in cells.items()}
        middle = mean([point for ring in rings for point in ring])
        side = 1 if sum(dot(n, sub(rings[i][j], middle)) for (i, j), n in facing.items()) > 0 else -1
        closed = math.dist(rings[1][0], rings[1][-1]) < 1e-6

        def normal(cell, corner):
            rows = (corner[0] - 1, corner[0]) if flowing else (cell[0],)
            columns = (corner[1] - 1, corner[1]) if rounded else (cell[1],)
            near = [(i, j % (len(rings[0]) - 1) if closed else j) for i in rows for j in columns]
            return times(unit(mean([unit(facing[at]) for at in near if at in facing])), side)

        for at, cell in cells.items():
            material, color, plated = style(*at)
            corners = [rings[i][j] for i, j in cell[::side]]
            normals = [normal(at, corner) for corner in cell[::side]]
            (self.plate if plated else self.flat)(material, corners, normals, color)

    def lathe(self, axis, profile, sides=20, sweep=360):
        """Each row of `profile` is z, a radius, and the style of the band that follows."""
        angles = [math.radians(90 - sweep * k / sides) for k in range(sides + 1)]
        rings = [[(axis[0] + r * math.cos(a), axis[1] + r * math.sin(a), z) for a in angles]
                 for z, r, *_ in profile]
        self.loft(rings, lambda i, j: profile[i][2], rounded=True, flowing=False)

    def box(self, center, half, style):
        def ring(y, shrink):
            return [add(center, (x * half[0] * shrink, y * half[1], z * half[2] * shrink))
                    for x, z in ((-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1))]

        self.loft([ring(-1, 1), ring(1, 0.85), ring(1, 0)], lambda i, j: style, flowing=False)

    def wing(self, stations, up, style):
        """Each station is a leading-edge point, a chord and a thickness."""
        section = ((0, 0), (0.07, 0.6), (0.24, 1), (0.46, 1), (0.68, 0.75), (0.84, 0.45), (1, 0.04))
        outline = section + tuple((along, -height) for along, height in section[::-1])
        rings = [[add(add(edge, (0, 0, -along * chord)), times(up, height * thickness))
                  for along, height in outline] for edge, chord, thickness in stations]
        self.loft(rings, lambda i, j: style(i, min(j, 12 - j)), flowing=False)


def painted(color):
    return ("paint", color, True)


def bare(color):
    return ("metal", color, False)


def glowing(color):
    return ("lamp", color, False)


def add_fuselage(yard):
    # z, half width, height, depth
    keys = ((-4.3, 1.05, 0.6, 0.5), (-3, 1.4, 0.85, 0.65), (-0.8, 1.55, 1, 0.7), (1.2, 1.3, 0.88, 0.6),
            (3.2, 0.9, 0.5, 0.45), (5.4, 0.55, 0.26, 0.26), (6.9, 0.26, 0.1, 0.1), (7.7, 0.02, 0.01, 0.01))
    stations = (-4.3, -3.7, -3, -2.1, -1.5, -0.8, 0.2, 1.2, 2, 3.2, 4.2, 5.4, 6.1, 6.9, 7.7)
    outline = ((0, 1), (0.14, 1), (0.34, 0.94), (0.58, 0.64), (0.82, 0.3), (1, 0), (0.85, -0.45),
               (0.45, -0.95), (0, -1))
    rings = []
    for z in stations:
        width, height, depth = curve(keys, z)
        rings.append([(x * width, y * (height if y > 0 else depth), z) for x, y in outline])
    rings.insert(0, [(x * 0.3, y * 0.3, z - 0.1) for x, y, z in rings[0]])

    def style(i, j):
        if i <= 1 or i == 14 or j >= 5 or (j == 0 and i < 7):
            return painted(SLATE)
        return painted(ORANGE if j == 1 or i == 12 else GRAY if j == 4 else WHITE)

    yard.loft(rings, style)
    for k in range(7):
        yard.box((0.98, 0.5, -2.9 + 0.2 * k), (0.2, 0.09, 0.05), bare(SOOT))
    for k in range(9):
        z = -3.6 + 0.42 * k
        size = (yard.random.uniform(0.05, 0.09), yard.random.uniform(0.04, 0.1), 0.15)
        yard.box((0.11, curve(keys, z)[1] + 0.03, z), size, bare(STEEL))
    for z in (-0.5, -0.1, 0.3, 0.7):
        width, height, _ = curve(keys, z)
        yard.box((0.7 * width, 0.49 * height, z), (0.035, 0.05, 0.12), glowing((0.5, 0.9, 1)))


def add_canopy(yard):
    rings = []
    for k in range(15):
        t = k / 14
        swell = math.sin(math.pi * t**0.8) ** 0.7 if 0 < k < 14 else 0.01
        angles = [math.radians(90 - 14 * n) for n in range(8)]
        rings.append([(0.5 * swell * math.cos(a), 0.8 - 0.52 * t + 0.5 * swell * math.sin(a), 0.7 + 4 * t)
                      for a in angles])
    yard.loft(rings, lambda i, j: ("paint", WHITE, False) if i < 3 else ("glass", (0.1, 0.2, 0.34), False),
              rounded=True)


def nozzle(z, r):
    """The profile of an engine's end, from `z` back, inward to its hot throat."""
    return [(z, r, bare(SOOT)), (z - 0.12, 0.86 * r, glowing((0.3, 0.7, 1))),
            (z - 0.17, 0.86 * r, bare(SOOT)), (z - 0.2, 0.97 * r, ("metal", STEEL, True)),
            (z - 0.55, 0.97 * r, ("metal", SLATE, True)), (z - 1.05, 0.8 * r, bare(STEEL)),
            (z - 1.05, 0.72 * r, glowing((0.1, 0.3, 0.8))), (z - 0.8, 0.62 * r, glowing((0.4, 0.75, 1))),
            (z - 0.7, 0.4 * r, glowing((0.9, 1, 1))), (z - 0.7, 0)]


def add_engines(yard):
    yard.lathe(ENGINE, [
        (1.5, 0, bare(STEEL)), (0.7, 0.25, bare(SOOT)), (0.7, 0.52, bare(SOOT)), (1.2, 0.55, bare(STEEL)),
        (1.15, 0.62, painted(ORANGE)), (0.6, 0.72, painted(WHITE)), (-0.5, 0.8, painted(WHITE)),
        (-1.5, 0.82, bare(SOOT)), (-1.52, 0.72, bare(SOOT)), (-1.78, 0.72, bare(SOOT)),
        (-1.8, 0.82, painted(WHITE)), (-2.9, 0.82, painted(ORANGE)), (-3.2, 0.81, painted(GRAY)),
        *nozzle(-4, 0.77)])
    yard.lathe((0, 0.04), nozzle(-4.25, 0.56), sides=10, sweep=180)
    for y in (0.32, 0.48):
        yard.lathe((1.42, y), [(0.2, 0, bare(STEEL)), (0.1, 0.06, bare(STEEL)), (-3.6, 0.06, bare(STEEL)),
                               (-3.6, 0)], sides=6)


def add_wings(yard):
    keys = ((1, 0, 2.9, 6.6, 0.2), (2.9, -0.04, 0.5, 4.1, 0.17), (6.6, -0.62, -2.9, 1.5, 0.06))
    stations = []
    for x in (1, 2, 2.9, 3.6, 4.3, 4.9, 5.2, 5.45, 6, 6.6):
        y, z, chord, thickness = curve(keys, x)
        stations.append(((x, y, z), chord, thickness))

    def style(i, j):
        return painted(SLATE if j in (0, 6) else ORANGE if i in (5, 7) else GRAY if j == 5 else WHITE)

    yard.wing(stations, (0, 1, 0), style)
    yard.lathe((6.65, -0.63), [
        (0.4, 0, bare(STEEL)), (0.4, 0.045, bare(STEEL)), (-1.3, 0.045, bare(SOOT)), (-1.35, 0.08, bare(SOOT)),
        (-2, 0.08, painted(ORANGE)), (-2.7, 0.19, painted(WHITE)), (-4.2, 0.19, painted(SLATE)),
        (-4.8, 0.1, bare(SOOT)), (-4.8, 0)], sides=8)

    def blade(root, span, chords, steps):
        return [(add(root, times(span, t)), chords[0] + (chords[1] - chords[0]) * t, 0.08 * (1 - t) + 0.01)
                for t in steps]

    yard.wing(blade((2.35, 0.7, -1.2), (0.95, 2.1, -2.8), (2.7, 0.9), (0, 0.3, 0.56, 0.72, 0.8, 1)),
              (0.91, -0.41, 0), lambda i, j: painted(SLATE if j == 0 else ORANGE if i in (2, 4) else WHITE))
    yard.wing(blade((0.6, 0, 4.9), (1.45, -0.1, -1.55), (1.6, 0.45), (0, 0.4, 0.75, 1)), (0, 1, 0),
              lambda i, j: painted(SLATE if j == 0 else ORANGE if i == 2 else WHITE))


def darken_hollows(surfaces):
    """Scales each vertex's color by how much of the sky it sees, through a grid of filled cells."""
    def cell(point):
        return (round(abs(point[0]) / 0.12), round(point[1] / 0.12), round(point[2] / 0.12))

    filled = set()
    for surface in surfaces:
        for at in range(0, len(surface.indices), 3):
            a, b, c = (surface.positions[i] for i in surface.indices[at:at + 3])
            across, along = (int(math.dist(*edge) / 0.08) + 1 for edge in ((b, c), (a, b)))
            filled.update(cell(mix(a, mix(b, c, i / across), j / along))
                          for i in range(across + 1) for j in range(along + 1))
    heights = [1 - (2 * k + 1) / 48 for k in range(48)]
    rays = [(math.sqrt(1 - y * y) * math.cos(2.4 * k), y, math.sqrt(1 - y * y) * math.sin(2.4 * k))
            for k, y in enumerate(heights)]
    for surface in surfaces:
        for i, (point, normal) in enumerate(zip(surface.positions, surface.normals)):
            start = add(point, times(normal, 0.17))
            clear = [all(cell(add(start, times(ray, 0.12 * step))) not in filled for step in range(1, 12))
                     for ray in rays if dot(ray, normal) > 0.2]
            surface.colors[i] = times(surface.colors[i], 0.35 + 0.65 * sum(clear) / len(clear))


def hull_pictures(side=256):
    """Fine seams, hatches and wear: a color picture and its normal map."""
    chance, height, shade = random.Random(2), {}, {}

    def divide(x, y, w, h):
        if max(w, h) > chance.choice((40, 70, 110)):
            cut = int(max(w, h) * chance.choice((0.35, 0.5, 0.65)))
            for part in (((x, y, cut, h), (x + cut, y, w - cut, h)) if w > h else
                         ((x, y, w, cut), (x, y + cut, w, h - cut))):
                divide(*part)
            return
        tone, vent = chance.uniform(0.93, 1), chance.random() < 0.1
        for i in range(w):
            for j in range(h):
                slot = vent and 6 <= i < w - 6 and 6 <= j < min(h - 6, 20) and j % 4 < 2
                rivet = i in (3, w - 3) and j in (3, h - 3)
                height[x + i, y + j] = 0 if i == 0 or j == 0 or slot or rivet else 1
                shade[x + i, y + j] = tone * (0.55 if slot else 0.82 + 0.18 * height[x + i, y + j])

    def color(x, y):
        return (shade[x, y] * (0.975 + 0.025 * fractal(x / 16, y / 64, side // 16, 3)),) * 3

    def normal(x, y):
        slope = (height[(x - 1) % side, y] - height[(x + 1) % side, y],
                 height[x, (y + 1) % side] - height[x, (y - 1) % side], 4)
        return [0.5 + 0.5 * c for c in unit(slope)]

    divide(0, 0, side, side)
    return png(side, side, color), png(side, side, normal)


def write_ship(path):
    yard = Shipyard()
    for build in (add_fuselage, add_canopy, add_engines, add_wings):
        build(yard)
    darken_hollows([yard.surfaces["paint"], yard.surfaces["metal"]])

    glb = Glb(["KHR_materials_unlit"])
    color, normal = map(glb.texture, hull_pictures())
    materials = {
        "paint": glb.material("paint", 0.45, 0.05, color, normalTexture=normal),
        "metal": glb.material("metal", 0.35, 0.6, color, normalTexture=normal),
        "glass": glb.material("glass", 0.15, 0.7),
        "lamp": glb.material("lamp", extensions={"KHR_materials_unlit": {}}),
    }
    half = glb.mesh(*((yard.surfaces[name], material) for name, material in materials.items()))
    for name, side, lamp in (("left", 1, 3), ("right", -1, 1)):
        glb.node(name, mesh=half, scale=[side, 1, 1])
        glb.node("engine_glow:1", translation=[side * ENGINE[0], ENGINE[1], -5.06], scale=[0.85, 0.85, 11])
        glb.node(f"light:{lamp}", translation=[side * 6.65, -0.63, -4.85], scale=[0.25] * 3)
        glb.node("light:5", translation=[side * 3.3, 2.82, -4.85], scale=[0.13] * 3)
        glb.node("gun_muzzle", translation=[side * 6.65, -0.63, 0.4], scale=[0.1] * 3)
    glb.node("engine_glow:1", translation=[0, 0.04, -5.31], scale=[0.6, 0.6, 7])
    glb.save(path)
