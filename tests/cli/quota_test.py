"""The program's threads, in a made-up container."""

import os
import shutil
import subprocess
import unittest

from workspace import PROGRAM, Workspace, frame


class Quota(Workspace):
    def threads_started(self, quota, *options):
        """In a mount namespace of its own, whose /proc puts the program in the group `job`."""
        self.write("groups/job/cpu.max", f"{quota} 100000\n")
        self.write("proc/self/cgroup", "0::/job\n")
        self.write("proc/self/mountinfo", f"2 1 0:2 / {self.root}/groups rw - cgroup2 none rw\n")
        script = 'mount --bind proc /proc && exec strace -qo calls -e trace=clone,clone3 "$@"'
        contained = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", PROGRAM]
        if subprocess.run([*contained, "--version"], cwd=self.root, capture_output=True).returncode:
            self.skipTest("the program cannot be traced in a namespace here")
        self.execute([*contained, "render", "a.frame.json", "-o", "a.png", *options])
        return (self.root / "calls").read_text().count("clone")

    @unittest.skipUnless(shutil.which("unshare"), "unshare is not installed")
    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "there is only one core")
    def test_the_default_keeps_within_the_quota(self):
        self.write("a.frame.json", frame(size=1024))
        self.assertEqual(self.threads_started(50000), 0)
        self.assertGreater(self.threads_started("max"), 0)
        self.assertGreater(self.threads_started(50000, "--threads", "2"), 0)


if __name__ == "__main__":
    unittest.main()
