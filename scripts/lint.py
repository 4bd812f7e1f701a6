"""The checks behind scripts/lint. usage: lint.py BUILD-FOLDER [FILE-OR-FOLDER...]

clang-tidy is slow, so each pass is remembered in the user's cache folder, under a hash of the
settings, the command and every project file that the source includes. Checkouts share the cache.
"""

import functools
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "touchstone-lint"
INCLUDE = re.compile(rb'^\s*#\s*include\s*["<]([^">]+)', re.MULTILINE)
# Highway would otherwise include each kernel once for every SIMD target.
EXTRA_FLAGS = ["-DHWY_COMPILE_ONLY_STATIC", "-Wno-unknown-warning-option", "-O0"]


def output_of(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def project_files(places):
    """The files under `places` that git does not ignore."""
    for place in places:
        if not place.exists():
            sys.exit(f"lint: {place}: expected a file or folder, found nothing")
    names = output_of("git", "-C", ROOT, "ls-files", "-zco", "--exclude-standard", "--", *places)
    return sorted({ROOT / name for name in names.split("\0") if (ROOT / name).is_file()})


@functools.cache
def included_by(file, folders):
    names = INCLUDE.findall(file.read_bytes())
    paths = (folder / name.decode() for name in names for folder in (file.parent, *folders))
    return [path.resolve() for path in paths if path.is_file()]


class Unit:
    """A source file, or one that includes a folder of them, as the build compiles it."""

    def __init__(self, entry):
        self.source = Path(entry["file"]).resolve()
        # Clang refuses GCC's flags for scheduling.
        words = [word for word in shlex.split(entry["command"]) if not word.startswith("-fsched")]
        self.flags = words[1 : words.index("-o")] + EXTRA_FLAGS
        folders = tuple(Path(flag[2:]) for flag in self.flags if flag.startswith("-I"))
        self.files = [self.source]
        for file in self.files:
            self.files += sorted(set(included_by(file, folders)) - set(self.files))

    def stamp(self, settings):
        text = "\n".join([settings, *self.flags, *map(str, self.files)]).replace(str(ROOT), "")
        digest = hashlib.sha256(text.encode())
        for file in self.files:
            digest.update(file.read_bytes().replace(bytes(ROOT), b""))
        return CACHE / digest.hexdigest()

    def tidy(self, settings):
        stamp = self.stamp(settings)
        if stamp.exists():
            return True
        # The flags are GCC's, and Clang has no use for some.
        command = ["clang-tidy", "--quiet", self.source, "--", *self.flags, "-Qunused-arguments"]
        result = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
        elif stamp == self.stamp(settings):
            stamp.touch()
        return result.returncode == 0


def units_for(files, build):
    """The units among `files`, and one unit for each other file that none of those includes."""
    entries = json.loads((build / "compile_commands.json").read_text())
    units = {unit.source: unit for unit in map(Unit, entries)}
    chosen = [units[file] for file in files if file in units]
    for file in files:
        if not any(file in unit.files for unit in chosen):
            chosen += [unit for unit in units.values() if file in unit.files][:1]
    return chosen


def tidy(files, build):
    CACHE.mkdir(parents=True, exist_ok=True)
    settings = output_of("clang-tidy", "--version").split("Host CPU")[0]
    settings += (ROOT / ".clang-tidy").read_text()
    with ThreadPoolExecutor(int(output_of("nproc"))) as pool:
        passes = list(pool.map(lambda unit: unit.tidy(settings), units_for(files, build)))
    print(f"clang-tidy: {sum(passes)} of {len(passes)} units pass")
    return all(passes)


def check(command, files):
    return not files or subprocess.run([*command, *files], cwd=ROOT).returncode == 0


def is_script(file: Path, suffixes: set[str], interpreter: bytes) -> bool:
    with file.open("rb") as stream:
        line = stream.readline(80)
    return file.suffix in suffixes or (line.startswith(b"#!") and interpreter in line)


def check_python(files: list[Path]) -> bool:
    settings = tomllib.loads((ROOT / ".ruff.toml").read_text())
    excluded = {ROOT / name for name in settings["extend-exclude"]}
    files = [file for file in files if file not in excluded]
    sources = [file for file in files if not file.is_relative_to(ROOT / "tests")]
    mypy = ["mypy", "--strict", "--follow-imports=silent", "--cache-dir=build/mypy"]
    passes = [check(["ruff", "check"], files), check(["ruff", "format", "--diff"], files)]
    # One at a time, since scripts in different folders may share a name.
    return all(passes + [check(mypy, [source]) for source in sources])


def main(build, *places):
    files = project_files([Path(place).resolve() for place in places] or [ROOT])
    code = [file for file in files if file.suffix in {".c", ".cpp", ".h", ".hpp"}]
    scripts = [file for file in files if is_script(file, {".sh"}, b"bash")]
    passes = [
        check(["clang-format", "--dry-run", "--Werror"], code),
        check(["shellcheck", "--shell=bash", "-x", "--source-path=scripts"], scripts),
        check_python([file for file in files if is_script(file, {".py", ".pyi"}, b"python")]),
        check([sys.executable], [ROOT / "scripts/structure.py"]),
        check([sys.executable], [ROOT / "scripts/links.py"]),
        check([sys.executable], [ROOT / "scripts/portability.py"]),
        tidy(code, Path(build)),
    ]
    return 0 if all(passes) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
