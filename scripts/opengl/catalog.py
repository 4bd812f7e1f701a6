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
IMGUI = Path("/usr/share/doc/libimgui-dev/examples")
FRAME = 30


@dataclass
class Program:
    name: str
    command: list[str]
    api: str = "gl"  # As apitrace calls it.
    level: int = 1
    swaps: bool = True
    sources: tuple[Path, ...] = ()  # It is built from these.

    @property
    def frame_option(self) -> list[str]:
        return ["--frame", str(FRAME)] if self.swaps else []


def hack(name: str, size: str = "800x600") -> Program:
    # At its usual speed, glmatrix is still black at the frame that is compared.
    options = ["-speed", "8"] if name == "glmatrix" else []
    return Program(name, [str(HACKS / name), "-window", "-geometry", size, *options], "egl")


def all_hacks() -> list[Program]:
    """All but mapscroller, which downloads its pictures."""

    def uses_opengl(name: str) -> bool:
        pages = Path("/usr/share/xscreensaver/config") / f"{name}.xml"
        return pages.exists() and 'gl="yes"' in pages.read_text(errors="replace")

    names = sorted(file.name for file in HACKS.iterdir() if file.name != "mapscroller")
    return [hack(name) for name in names if uses_opengl(name)]


def built(name: str, *sources: Path) -> Program:
    return Program(name, [str(WORK / "bin" / name)], sources=sources)


def programs(size: str = "800x600") -> list[Program]:
    """Those that can be told their size have this one."""
    scenes = ("build", "shading:shading=phong", "bump", "desktop", "jellyfish", "shadow", "terrain")
    part = ["-o", "part.png", "--imgsize", size.replace("x", ","), str(INPUTS / "part.scad")]
    modern_imgui = (
        IMGUI / "example_sdl_opengl3/main.cpp",
        IMGUI / "backends/imgui_impl_opengl3.cpp",
    )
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
        Program("openscad", ["openscad", *part], swaps=False),
        Program("mujoco", ["mujoco-basic", "/usr/share/mujoco/model/humanoid/humanoid.xml"]),
        Program("love", ["env", "LOVE_GRAPHICS_USE_GL2=1", "love", str(INPUTS / "love")]),
        built("sdl-renderer", INPUTS / "sdl_renderer.c"),
        built("imgui-opengl2", IMGUI / "example_sdl_opengl2/main.cpp"),
        built("imgui-es2", *modern_imgui),
        *(hack(name, size) for name in hacks),
    ]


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


def calls(trace: Path, pattern: str) -> list[int]:
    listed = drivers.run(["apitrace", "dump", "--color=never", f"--grep={pattern}", trace])
    return [int(number) for number in re.findall(r"^(\d+) ", listed.output, re.MULTILINE)]


def trim(whole: Path, trace: Path) -> None:
    """Keeps the first frames, less the contexts that were refused, at which a replay would stop."""
    listed = drivers.run(["apitrace", "dump", "--color=never", "--grep=CreateContext", whole])
    refused = [int(call) for call in re.findall(r"^(\d+) .*\) = NULL", listed.output, re.MULTILINE)]
    swaps = calls(whole, "SwapBuffers")
    ends = [-1, *refused, swaps[FRAME - 1] + 1 if len(swaps) >= FRAME else 1 << 31]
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
    whole = folder / "whole.part"
    for seconds in (2, 8, 60):
        whole.unlink(missing_ok=True)
        limited = ["timeout", "--foreground", "-k", "5", str(seconds), *program.command]
        outcome = drivers.run(
            ["apitrace", "trace", "-a", program.api, "-o", whole, *limited],
            {**server, **drivers.llvmpipe(program.level)},
            clean_home(server),
        )
        done = len(calls(whole, "SwapBuffers")) >= FRAME if program.swaps else outcome.status == 0
        if done:
            trim(whole, trace)
            return trace
    raise RuntimeError(f"{program.name} could not be recorded: {outcome.last_words()}")


def replay_command(trace: Path, *options: str) -> list[str | Path]:
    player = ["env", "WAFFLE_PLATFORM=surfaceless_egl", "eglretrace", "--headless", "--benchmark"]
    return [*player, *options, trace]


def picture_calls(program: Program, trace: Path) -> list[int]:
    return calls(trace, "SwapBuffers" if program.swaps else "glReadPixels")
