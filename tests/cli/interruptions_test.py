"""A command that cannot finish writing leaves every earlier file whole."""

import itertools
import random
import resource
import shutil
import signal
import subprocess
import unittest

from workspace import PROGRAM, Workspace, frame, png

OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


def succeeds(*command):
    return bool(shutil.which(command[0])) and subprocess.run(
        command, capture_output=True, check=False).returncode == 0


class Interruptions(Workspace):
    """The folder `kept` holds a golden, a picture and a capture, which each command would replace."""

    COMMANDS = ["approve a --golden kept", "render scenes/a.frame.json -o kept/picture.png",
                "capture scenes/a.frame.json -o kept/copy.frame.json"]

    def setUp(self):
        super().setUp()
        self.write_scene(seed=1)
        self.touchstone("test", "--golden", "kept", status=1)
        for line in self.COMMANDS:
            self.touchstone(*line.split())
        self.write_scene(seed=2)
        self.touchstone("test", "--golden", "kept", status=1)
        self.before = self.files()

    def write_scene(self, seed):
        """With noise, so that its picture and its capture take several pages of a disk."""
        noise = random.Random(seed)
        self.write("scenes/noise.png", png([[(*noise.randbytes(3), 255) for _ in range(64)] for _ in range(64)]))
        scene = {**frame(size=64), "textures": {"noise": {"file": "noise.png"}}}
        corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
        scene["draws"][0].update(
            texture="noise", vertices=[[64 * u, 64 * v, 0, 1, "#ffffff", u, v] for u, v in corners])
        self.write("scenes/a.frame.json", scene)

    def test_a_limit_on_the_size_of_files(self):
        def allow_20_bytes():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

        for line in self.COMMANDS:
            message = self.touchstone(*line.split(), status=2, preexec_fn=allow_20_bytes).stderr
            self.assertRegex(message, "kept/.*File too large")
            self.assertEqual(self.files(), self.before)

    @unittest.skipUnless(succeeds(*OWN_MOUNTS, "mount", "-t", "tmpfs", "disk", "/tmp"),
                         "this user cannot mount a small disk")
    def test_a_full_disk(self):
        script = """
            mv kept earlier && mkdir kept && mount -t tmpfs -o size=256k disk kept && cp earlier/* kept
            cat /dev/zero >kept/filler 2>/dev/null; truncate --size=-4096 kept/filler
            "$@"; status=$?
            rm -r kept/filler earlier && cp -r kept later && umount kept && mv -T later kept
            exit $status"""
        for line in self.COMMANDS:
            message = self.execute([*OWN_MOUNTS, "sh", "-c", script, "sh", PROGRAM, *line.split()], 2).stderr
            self.assertRegex(message, "kept/.*No space left")
            self.assertEqual(self.files(), self.before)

    @unittest.skipUnless(succeeds("strace", "true"), "strace cannot run")
    def test_a_kill_before_each_call_that_changes_a_file(self):
        shutil.copytree(self.root / "kept", self.root / "earlier")
        for line, call in itertools.product(self.COMMANDS, ["write", "/^rename"]):
            interrupted = []
            for count in itertools.count(1):
                shutil.rmtree(self.root / "kept")
                shutil.copytree(self.root / "earlier", self.root / "kept")
                # LeakSanitizer cannot run in a process that is being traced.
                command = ["strace", "-f", "-o", "/dev/null", "-E", "LSAN_OPTIONS=detect_leaks=0",
                           f"--inject={call}:signal=KILL:when={count}", PROGRAM, *line.split()]
                status = subprocess.run(command, cwd=self.root, capture_output=True, check=False).returncode
                if status != -signal.SIGKILL:
                    break
                interrupted.append(self.files())
                self.touchstone("render", "kept/copy.frame.json", "-o", "/dev/null")
            self.assertEqual(status, 0)
            self.assertTrue(interrupted)
            finished = self.files()
            for files, name in itertools.product(interrupted, self.before):
                self.assertIn(files[name], [self.before[name], finished[name]], f"{line}: {name}")


class LittleMemory(Workspace):
    def test_a_scene_that_does_not_fit_is_named_and_the_others_run(self):
        limited = ["prlimit", f"--as={500 << 20}", PROGRAM]
        if not succeeds(*limited, "--version"):
            self.skipTest("this build, as under a sanitizer, cannot start in so little memory")
        self.write("scenes/a.frame.json", {"frame": 1, "size": [16384, 16384]})
        self.write("scenes/b.frame.json", frame())
        result = self.execute([*limited, "test", "--threads", "1"], status=2)
        self.assertIn("scenes/a.frame.json: out of memory", result.stderr)
        self.assertIn("FAILED b", result.stdout)


if __name__ == "__main__":
    unittest.main()
