"""Times whole processes beside their peers. scripts/bench runs this, and lists the modes."""

import argparse
import ctypes
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build" / "release"
TOUCHSTONE = BUILD / "bin" / "touchstone"
BENCH = BUILD / "bin" / "touchstone_bench"
CORES = len(os.sched_getaffinity(0))

sys.path.append(str(ROOT / "docs" / "examples" / "python"))
from triangle import Pixels, open_library, sized  # noqa: E402


def run(*command, statuses=(0,)):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if result.returncode not in statuses:
        sys.exit(f"{command[0]} exited {result.returncode}:\n{result.stdout}{result.stderr}")
    return result.stdout


def median_ms(actions, rounds, before=lambda: None):
    """Runs the actions in turn, once untimed and then `rounds` times."""
    times = [[] for _ in actions]
    for _ in range(rounds + 1):
        for action, taken in zip(actions, times):
            before()
            start = time.perf_counter()
            action()
            taken.append(1000 * (time.perf_counter() - start))
    return [statistics.median(taken[1:]) for taken in times]


def race(title, commands, rounds, statuses=(0,), before=lambda: None):
    """Prints each command's time, and its ratio to the first."""
    actions = [lambda c=command: run(*c, statuses=statuses) for command in commands.values()]
    times = median_ms(actions, rounds, before)
    print(title)
    for name, ms in zip(commands, times):
        print(f"{ms:10.1f} ms {ms / times[0]:6.2f}x  {name}", flush=True)


def peak_mib(*command):
    run("time", "-f", "%M", "-o", "peak", *command)
    return int(Path("peak").read_text()) / 1024


def frame_files(cases, size, seed=1):
    paths = run(BENCH, *cases, "--size", size, "--seed", seed, "--save", f"{size}-{seed}")
    return [Path(path).resolve() for path in paths.splitlines()]


def case_name(frame):
    return frame.name.removesuffix(".frame.json")


def draw_ms(frame, *options):
    return json.loads(run(TOUCHSTONE, "bench", frame, "--json", *options))["median_ms"]


def process(options):
    """Start-up, a small frame from file to PNG, and peak memory."""
    race("--version", {"touchstone": [TOUCHSTONE, "--version"]}, 5 * options.rounds)
    os.environ["MESA_SHADER_CACHE_DIR"] = str(Path("mesa-cache").resolve())
    for frame in frame_files(options.cases or ["fleet"], options.size or "480x270"):
        commands = {
            "touchstone": [TOUCHSTONE, "render", frame, "-o", "ours.png"],
            "llvmpipe, warm shader cache": [BUILD / "bin" / "llvmpipe_render", frame, "peer.png"],
        }
        race(f"{case_name(frame)} from file to PNG", commands, options.rounds)
    [fleet] = frame_files(["fleet"], "1920x1080")
    peak = peak_mib(TOUCHSTONE, "render", fleet, "-o", "ours.png")
    print(f"peak memory for fleet at 1920x1080: {peak:.1f} MiB")


def shader(options: argparse.Namespace) -> None:
    """From GLSL to a 256x256 PNG, with both shader caches empty and then warm."""
    source = shutil.copy(ROOT / "bench" / "ball.frag", ".")
    corners = [[x, y, 0, 1, "#ffffff"] for x, y in ((-1, -1), (600, -1), (-1, 600))]
    draw = {"program": {"file": "ball.frag"}, "vertices": corners}
    frame = {"frame": 1, "size": [256, 256], "draws": [draw]}
    Path("ball.frame.json").write_text(json.dumps(frame))
    commands = {
        "touchstone": [TOUCHSTONE, "render", "ball.frame.json", "-o", "ours.png"],
        "llvmpipe": [BUILD / "bin" / "llvmpipe_shader", source, 256, "peer.png"],
    }
    os.environ["XDG_CACHE_HOME"] = str(Path("caches").resolve())
    Path("caches").mkdir()

    def empty_caches() -> None:
        for cache in Path("caches").iterdir():
            shutil.rmtree(cache)

    race("empty caches", commands, options.rounds, before=empty_caches)
    race("warm caches", commands, options.rounds)
    run(TOUCHSTONE, "diff", "ours.png", "peer.png", "--threshold", 2)


def diff(options):
    """Two PNGs that differ in a small patch, against odiff and idiff."""
    [frame] = frame_files(["fleet"], options.size or "1920x1080")
    run(TOUCHSTONE, "render", frame, "-o", "a.png")
    changed = json.loads(frame.read_text())
    changed["draws"].append({"clear": {"color": "#ff00ff", "rect": [40, 40, 32, 32]}})
    frame.write_text(json.dumps(changed))
    run(TOUCHSTONE, "render", frame, "-o", "b.png")
    commands = {"touchstone": [TOUCHSTONE, "diff", "a.png", "b.png"]}
    run(*commands["touchstone"], statuses=(1,))  # The race takes 2, which is idiff's verdict.
    for peer, flags in {"odiff": ["--threshold=0"], "idiff": []}.items():
        if shutil.which(peer):
            commands[peer] = [peer, *flags, "a.png", "b.png"]
        else:
            print(f"{peer} is not on the PATH")
    race("diff", commands, options.rounds, statuses=(1, 2, 22))


def approved_suite(folder):
    """Gives the scenes in folder/scenes goldens; returns the command that tests them."""
    folders = ["--golden", folder / "golden", "--out", folder / "out"]
    test = [TOUCHSTONE, "test", folder / "scenes", *folders]
    run(*test, statuses=(1,))
    run(TOUCHSTONE, "approve", "--all", *folders)
    return test


def suite(options):
    """`touchstone test` on 1,000 and 10,000 small textured frames."""
    [frame] = frame_files(["particles"], options.size or "128x128")
    for count in (1000, 10000):
        folder = Path(f"suite-{count}")
        shutil.copytree(frame.parent, folder / "scenes", ignore=lambda *_: [frame.name])
        contents = json.loads(frame.read_text())
        for index in range(count):
            contents["draws"][0] = {"clear": {"color": f"#{index:06x}"}}
            (folder / "scenes" / f"{index}.frame.json").write_text(json.dumps(contents))
        test = approved_suite(folder)
        [ms] = median_ms([lambda: run(*test)], 3)
        print(f"{count:6} scenes: {ms / 1000:6.2f} s, {peak_mib(*test):6.1f} MiB", flush=True)


def c_interface_ms(frame, rounds):
    call = open_library(str(BUILD / "lib" / "libtouchstone_c.so"))
    loaded, device = ctypes.c_void_p(), ctypes.c_void_p()
    width, height = json.loads(frame.read_text())["size"]
    rgba = ctypes.create_string_buffer(4 * width * height)
    target = sized(
        Pixels, data=ctypes.addressof(rgba), data_size=len(rgba), width=width, height=height
    )
    call("frame_load", bytes(frame), 0, 0, ctypes.byref(loaded))
    call("device_create", None, ctypes.byref(device))
    [ms] = median_ms([lambda: call("render", device, loaded, target, None)], rounds)
    call("release", loaded)
    call("release", device)
    return ms


def routes(options):
    """Each frame through C++, C, the command line (file to PNG) and ctest (file to verdict)."""
    frames = frame_files(options.cases or ["standard", "wide"], options.size or "1920x1080")
    Path("scenes").symlink_to(frames[0].parent)
    approved_suite(Path())
    Path("CMakeLists.txt").write_text(
        f"""cmake_minimum_required(VERSION 3.25)
        project(routes NONE)
        enable_testing()
        add_executable(touchstone::cli IMPORTED)
        set_target_properties(touchstone::cli PROPERTIES IMPORTED_LOCATION [[{TOUCHSTONE}]])
        include([[{ROOT}/lib/cmake/golden_tests.cmake]])
        touchstone_add_golden_tests()"""
    )
    run("cmake", "-B", "build")
    print(f"{'C++ ms':>9} {'C':>9} {'render':>9} {'ctest':>9}  case")
    for frame in frames:
        ctest = ["ctest", "--test-dir", "build", "--no-tests=error", "-R", f"[.]{case_name(frame)}$"]
        render = [TOUCHSTONE, "render", frame, "-o", "ours.png"]
        times = [draw_ms(frame, "--frames", options.rounds), c_interface_ms(frame, options.rounds)]
        times += median_ms([lambda: run(*render), lambda: run(*ctest)], 3)
        print(*(f"{ms:9.1f}" for ms in times), "", case_name(frame), flush=True)


def threads(options):
    """The speed-up from 1 thread to all cores, and that the bytes stay the same."""
    counts = sorted({CORES, *(2**power for power in range(CORES.bit_length()))})
    print(f"{'1 thread':>9}", *(f"{count:>7}" for count in counts[1:]), " case")
    for frame in frame_files(options.cases or ["standard"], options.size or "1920x1080"):
        rounds = [
            [draw_ms(frame, "--frames", 5, "--threads", count) for count in counts]
            for _ in range(options.rounds)
        ]
        one, *more = map(statistics.median, zip(*rounds))
        for count in counts:
            run(TOUCHSTONE, "render", frame, "--threads", count, "-o", f"{count}.png")
            run(TOUCHSTONE, "diff", "1.png", f"{count}.png")
        print(f"{one:6.1f} ms", *(f"{one / ms:6.2f}x" for ms in more), "", case_name(frame))


def repeated(frame, times, joined):
    """The frame with its draws, or its one draw's triangles, `times` over."""
    contents = json.loads(frame.read_text())
    if joined:
        contents["draws"][0]["indices"] = list(range(300)) * times
    else:
        contents["draws"] *= times
    copy = frame.with_name(f"{case_name(frame)}-{times}.frame.json")
    copy.write_text(json.dumps(contents))
    return copy


def growth(options):
    """Time and peak memory as triangles, draws, pixels and a program grow tenfold."""
    size = options.size or "1920x1080"
    dense, draws, overdraw = frame_files(["dense", "small-draws", "overdraw-solid"], size)
    pairs = {
        "small triangles": [dense, repeated(dense, 10, joined=False)],
        "one-triangle draws": [draws, repeated(draws, 10, joined=False)],
        "pixels": frame_files(["layers"], "1920x1080") + frame_files(["layers"], "6072x3415"),
        "statements of a program": frame_files(["50-statements", "500-statements"], size),
        "10,000 and 100,000 full-screen triangles": [
            repeated(overdraw, times, joined=True) for times in (100, 1000)
        ],
    }
    for name, frames in pairs.items():
        small, large = (draw_ms(frame, "--frames", 1 if "full" in name else 5) for frame in frames)
        peaks = [peak_mib(TOUCHSTONE, "render", frame, "-o", "ours.png") for frame in frames]
        print(f"{small:9.1f} to {large:9.1f} ms ({large / small:4.1f}x),", end=" ")
        print(f"{peaks[0]:4.0f} to {peaks[1]:4.0f} MiB  {name}", flush=True)


def main():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    modes = parser.add_subparsers(required=True)
    for mode in (process, shader, diff, suite, routes, threads, growth):
        command = modes.add_parser(mode.__name__, description=mode.__doc__)
        command.set_defaults(mode=mode)
        if mode is not shader:
            command.add_argument("--size", metavar="WxH")
        if mode not in (suite, growth):
            command.add_argument("--rounds", type=int, default=9)
        if mode in (process, routes, threads):
            command.add_argument("cases", nargs="*", help="generated cases, or their groups")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        options.mode(options)


if __name__ == "__main__":
    main()
