"""The real programs that the driver is tried on, and their traces."""

import re
import shutil
import subprocess
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import drivers
from drivers import WORK, Variables

INPUTS = Path(__file__).with_name("inputs")
HACKS = Path("/usr/libexec/xscreensaver")
HACK_PAGES = Path("/usr/share/xscreensaver/config")
IMGUI = Path("/usr/share/doc/libimgui-dev/examples")
MODERN_IMGUI = (IMGUI / "example_sdl_opengl3/main.cpp", IMGUI / "backends/imgui_impl_opengl3.cpp")


@dataclass
class Program:
    name: str
    command: list[str]
    api: str = "gl"  # As apitrace calls it.
    level: int = 1
    swaps: int = 30  # Up to the picture that is compared. With none, that is its last read-back.
    sources: tuple[Path, ...] = ()  # It is built from these.

    @property
    def llvmpipe(self) -> Variables:
        """Held to its level, and in whichever profile the program asks for."""
        held = drivers.llvmpipe(self.level)
        return {name: value.removesuffix("COMPAT") for name, value in held.items()}

    @property
    def frame_option(self) -> list[str]:
        return ["--frame", str(self.swaps)] if self.swaps else []


def hack(name: str, size: str = "800x600") -> Program:
    # At its usual speed, glmatrix is still black at the frame that is compared. Left to itself,
    # sonar pings the local network.
    options = {"glmatrix": ["-speed", "8"], "sonar": ["-ping", "simulation"]}.get(name, [])
    return Program(name, [str(HACKS / name), "-window", "-geometry", size, *options], "egl")


def all_hacks() -> list[Program]:
    """All but mapscroller, which downloads its pictures."""

    def uses_opengl(name: str) -> bool:
        pages = HACK_PAGES / f"{name}.xml"
        return pages.exists() and 'gl="yes"' in pages.read_text(errors="replace")

    names = sorted(file.name for file in HACKS.iterdir() if file.name != "mapscroller")
    return [hack(name) for name in names if uses_opengl(name)]


def built(name: str, *sources: Path, level: int = 1) -> Program:
    return Program(name, [str(WORK / "bin" / name)], level=level, sources=sources)


def first_level(size: str) -> list[Program]:
    scenes = ("build", "shading:shading=phong", "bump", "desktop", "jellyfish", "shadow", "terrain")
    part = ["-o", "part.png", "--imgsize", size.replace("x", ","), str(INPUTS / "part.scad")]
    hacks = ("gears", "glmatrix", "atlantis", "glplanet", "flurry", "hypertorus")
    return [
        Program("glxgears", ["glxgears", "-geometry", size]),
        Program("es2gears", ["es2gears_x11"], "egl"),
        *(
            Program("glmark2-" + scene.split(":")[0], ["glmark2", "-s", size, "-b", scene])
            for scene in scenes
        ),
        Program("glmark2-es2", ["glmark2-es2", "-s", size, "-b", "ideas"], "egl"),
        Program("neverball", ["/usr/games/neverball"]),
        Program("openscad", ["openscad", *part], swaps=0),
        Program("mujoco", ["mujoco-basic", "/usr/share/mujoco/model/humanoid/humanoid.xml"]),
        Program("love", ["env", "LOVE_GRAPHICS_USE_GL2=1", "love", str(INPUTS / "love")]),
        built("sdl-renderer", INPUTS / "sdl_renderer.c"),
        built("imgui-opengl2", IMGUI / "example_sdl_opengl2/main.cpp"),
        built("imgui-es2", *MODERN_IMGUI),
        *(hack(name, size) for name in hacks),
    ]


def second_level(size: str) -> list[Program]:
    f3d = ["f3d", "--dry-run", "--resolution", size.replace("x", ","), "--output", "f3d.png"]
    f3d += ["--camera-azimuth-angle=50", "--camera-elevation-angle=25", "--grid", "--filename"]
    ship = str(drivers.ROOT / "scenes/assets/ship.glb")
    effects = ["--ssao", "--fxaa", "--tone-mapping", ship]
    peeled = [
        "--geometry-only",
        "--depth-peeling",
        "--opacity=0.5",
        "--edges",
        "--line-width=2",
        ship,
    ]
    godot = ["godot3-runner", "--path", str(INPUTS / "godot"), "--resolution", size]
    godot += ["--audio-driver", "Dummy", "--fixed-fps", "20"]
    gtk = ["env", "GDK_DEBUG=gl-glx", "gtk4-widget-factory"]  # Under apitrace, its EGL side aborts.
    # On several threads, it makes its edges in an order that varies.
    solvespace = ["env", "OMP_NUM_THREADS=1", "solvespace", str(INPUTS / "plate.slvs")]
    love = ["love", str(INPUTS / "love3")]
    script = ["/usr/bin/python3", "-B", str(INPUTS / "moderngl_scene.py"), size]
    return [
        Program("f3d", [*f3d, *effects], level=2, swaps=0),
        Program("f3d-plain", [*f3d, ship], level=2, swaps=0),
        Program("f3d-peeled", [*f3d, *peeled], level=2, swaps=0),
        Program("solvespace", solvespace, level=2, swaps=2),
        Program("godot", godot, level=2, swaps=8),
        Program("godot-plain", [*godot, "--plain"], level=2, swaps=8),
        Program("gtk4", gtk, level=2, swaps=5),
        Program("love3-plain", ["love", str(INPUTS / "love")], level=2),
        Program("love3", love, level=2, swaps=10),
        Program("love3-es", ["env", "LOVE_GRAPHICS_USE_OPENGLES=1", *love], level=2, swaps=10),
        Program("moderngl", script, "egl", level=2, swaps=0),
        built("imgui-opengl3", *MODERN_IMGUI, level=2),
    ]


def programs(size: str = "800x600") -> list[Program]:
    """Those that can be told their size have this one."""
    return first_level(size) + second_level(size)


def build(program: Program) -> None:
    target = Path(program.command[0])
    if not program.sources or target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    is_es = program.name.endswith("-es2")
    asked = ["pkg-config", "--cflags", "--libs", "imgui", "sdl2", "glesv2" if is_es else "gl"]
    flags = subprocess.run(asked, capture_output=True, text=True, check=True).stdout.split()
    flags += ["-I/usr/include/imgui/backends", *(["-DIMGUI_IMPL_OPENGL_ES2"] if is_es else [])]
    compiler = "cc" if program.sources[0].suffix == ".c" else "c++"
    subprocess.run([compiler, "-O1", *program.sources, "-o", target, *flags], check=True)


def clean_home(server: Variables) -> Path:
    """Programs keep their settings there, and the next run would start from those."""
    home = Path(server["HOME"])
    shutil.rmtree(home)
    home.mkdir()
    return home


def dump(trace: Path, pattern: str) -> str:
    return drivers.run(["apitrace", "dump", "--color=never", f"--grep={pattern}", trace]).output


def calls(trace: Path, pattern: str) -> list[int]:
    return [int(number) for number in re.findall(r"^(\d+) ", dump(trace, pattern), re.MULTILINE)]


def trim(whole: Path, trace: Path, frames: int) -> None:
    """Keeps the first frames, less the contexts that were refused, at which a replay would stop."""
    listed = dump(whole, "CreateContext")
    refused = [int(call) for call in re.findall(r"^(\d+) .*\) = NULL", listed, re.MULTILINE)]
    swaps = calls(whole, "SwapBuffers")
    ends = [-1, *refused, swaps[frames - 1] + 1 if frames else 1 << 31]
    kept = ",".join(f"{low + 1}-{high - 1}" for low, high in pairwise(ends) if high - low > 1)
    trimming: list[str | Path] = ["apitrace", "trim", f"--calls={kept}", "-o", trace, whole]
    subprocess.run(trimming, check=True, capture_output=True)
    whole.unlink()


def trace_of(program: Program, server: Variables, folder: Path) -> Path:
    """Records its first frames on llvmpipe, unless that has been done."""
    trace = folder / f"{program.name}.trace"
    if trace.exists():
        return trace
    build(program)
    folder.mkdir(parents=True, exist_ok=True)
    whole = trace.with_suffix(".part")
    for seconds in (2, 8, 60):
        whole.unlink(missing_ok=True)
        limited = ["timeout", "--foreground", "-k", "5", str(seconds), *program.command]
        outcome = drivers.run(
            ["apitrace", "trace", "-a", program.api, "-o", whole, *limited],
            {**server, **program.llvmpipe},
            clean_home(server),
        )
        swaps = len(calls(whole, "SwapBuffers"))
        if swaps >= program.swaps if program.swaps else outcome.status == 0:
            trim(whole, trace, program.swaps)
            return trace
    raise RuntimeError(f"{program.name} could not be recorded: {outcome.last_words()}")


def replay_command(trace: Path, *options: str) -> list[str | Path]:
    player = ["env", "WAFFLE_PLATFORM=surfaceless_egl", "eglretrace", "--headless", "--benchmark"]
    return [*player, *options, trace]


def picture_calls(program: Program, trace: Path) -> list[int]:
    """The player takes its pictures from the draw framebuffer, so for a read-back from another one
    this is the last call at which that was bound for drawing."""
    if program.swaps:
        return calls(trace, "SwapBuffers")
    found = []
    drawn = read = "0"
    last_drawn: dict[str, int] = {}
    for line in dump(trace, "glReadPixels|glBindFramebuffer").splitlines():
        if bound := re.match(r"(\d+) glBind.*= (\w+), .*= (\d+)", line):
            last_drawn[drawn] = int(bound[1]) - 1
            drawn = drawn if "READ" in bound[2] else bound[3]
            read = read if "DRAW" in bound[2] else bound[3]
        elif call := re.match(r"\d+(?= glRead)", line):
            found.append(int(call[0]) if read == drawn else last_drawn[read])
    return found
