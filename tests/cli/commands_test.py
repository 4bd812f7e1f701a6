"""Exit statuses, messages and the files that each command leaves."""

import os
import shutil
import struct
import unittest
from xml.etree import ElementTree

from workspace import ODD_NAMES, PROGRAM, Workspace, frame, frame_pixels, png


class Usage(Workspace):
    def test_every_command_has_help(self):
        self.assertRegex(self.touchstone("--version").stdout, r"^touchstone \d+\.\d+\.\d+")
        overview = self.touchstone("--help").stdout
        for command in "render run test report approve diff verify explain capture bench devices shader".split():
            self.assertIn(command, overview)
            self.assertIn("--json", self.touchstone(command, "--help").stdout)

    def test_a_filter_that_matches_nothing_is_named(self):
        self.write("scenes/a.frame.json", frame())
        self.assertIn("`hud/*`", self.touchstone("test", "--filter", "hud/*", status=1).stderr)

    def test_bad_usage_exits_2_and_names_the_cause(self):
        self.write("a.frame.json", frame())
        self.write("scenes/a.frame.json", frame())
        render = "render a.frame.json -o a.png"
        before = self.files()
        for line, cause in [
            ("rendr", "rendr"), ("render a.frame.json", "--output"), (f"{render} --fast", "--fast"),
            (f"{render} --threads two", "two"), (f"{render} --threads -1", "-1"),
            (f"{render} --gpu any", "--device vulkan"), ("test --gpu any", "--device vulkan"),
            ("test --profile spec", "--shots"), ("test --max-unproven 1", "--shots"),
            (f"{render} --simd mmx", "mmx"), (f"{render} --device metal", "metal"),
            (f"{render} --size 64", "640x480"), (f"{render} --size 64x64", "scenes and models"),
            (f"{render} --look modern", "enhanced"), (f"{render} --depth z.png", ".exr"),
            ("render absent.json -o a.png", "absent.json"), ("render scenes -o a.png", "folder"),
            ("capture a.frame.json -o ./a.frame.json", "own input"),
            ("verify a.frame.json shot.png --report shot.png", "the shot"),
            ("render a.frame.json -o a.exr --depth a.exr", "the picture"), ("test a.frame.json", "--name"),
            ("bench a.frame.json --frames 0", "frames"), ("test absent", "absent"),
            ("test --shard 0/2", "0/2"), ("test --threads -1", "-1"), ("approve", "--all"),
            ("approve --all", "touchstone-out"), ("report scenes", "found none"),
            ("diff a.frame.json a.frame.json", "a.frame.json"),
        ]:
            with self.subTest(line):
                self.assertIn(cause, self.touchstone(*line.split(), status=2).stderr)
                self.assertIn(cause, self.json(*line.split(), status=2)["error"])
                self.assertEqual(self.files(), before)

    def test_a_missing_device_exits_77_unless_it_is_required(self):
        self.write("scenes/a.frame.json", frame())
        for command in ["render scenes/a.frame.json -o a.png", "test"]:
            words = f"{command} --device vulkan --gpu no-such-gpu".split()
            self.touchstone(*words, status=77)
            self.touchstone(*words, "--require-device", status=1)


class Drawing(Workspace):
    def test_render_capture_and_every_simd_target_give_the_expected_pixels(self):
        self.write("a.frame.json", frame())
        self.write("expected.png", png(frame_pixels()))
        self.touchstone("capture", "a.frame.json", "-o", "copy/b.frame.json")
        for simd in self.json("devices")["simd"]:
            printed = self.json("render", "copy/b.frame.json", "-o", "b.png", "--simd", simd)
            self.assertEqual((printed["size"], printed["device"]["name"]), ([8, 8], simd))
            self.touchstone("diff", "expected.png", "b.png")

    def test_a_bad_frame_names_the_file_and_place_and_writes_nothing(self):
        bad = frame()
        bad["draws"][0]["depth_tset"] = "less"
        self.write("bad.frame.json", bad)
        self.write("out.png", "earlier")
        before = self.files()
        for command in ["render", "capture"]:
            message = self.touchstone(command, "bad.frame.json", "-o", "out.png", status=2).stderr
            self.assertRegex(message, r'bad.frame.json: draws\[0\].depth_tset: .*"depth_test"')
        self.assertEqual(self.files(), before)

    def test_dropped_primitives_and_an_empty_picture_earn_warnings(self):
        hidden = frame()
        hidden["draws"][0]["depth_test"] = "less"
        self.write("hidden.frame.json", hidden)
        self.assertIn("depth", self.touchstone("render", "hidden.frame.json", "-o", "a.png").stderr)
        far = frame()
        far["draws"][0]["vertices"][1][0] = 1e30
        self.write("far.frame.json", far)
        printed = self.json("render", "far.frame.json", "-o", "a.png")
        self.assertEqual(printed["dropped"], 1)
        self.assertIn("dropped", " ".join(printed["warnings"]))

    def test_bench_reports_times(self):
        self.write("a.frame.json", frame())
        printed = self.json("bench", "a.frame.json", "--frames", "3")
        self.assertTrue(0 < printed["min_ms"] <= printed["median_ms"] <= printed["max_ms"])

    def test_a_file_on_standard_output_is_alone_there(self):
        self.write("a.frame.json", frame())
        self.touchstone("render", "a.frame.json", "-o", "a.png")
        self.touchstone("capture", "a.frame.json", "-o", "b.frame.json")
        for command, file in [("render", "a.png"), ("capture", "b.frame.json")]:
            for name in ["-", "/dev/fd/1"]:
                self.execute(["sh", "-c", f'"$0" {command} a.frame.json -o {name} | cmp - {file}', PROGRAM])
                self.assertIn("--json", self.json(command, "a.frame.json", "-o", name, status=2)["error"])

    def test_a_shot_of_the_wrong_size_is_named(self):
        self.write("a.frame.json", frame())
        self.write("big.png", png(frame_pixels(size=9)))
        self.assertRegex(self.touchstone("verify", "a.frame.json", "big.png", status=2).stderr,
                         "big.png: .*8x8.*a.frame.json.*9x9")


class Diff(Workspace):
    def test_raw_samples_are_compared_exactly_unless_told_otherwise(self):
        self.write("a.png", png([[(10, 20, 30, 0)] * 2]))
        self.write("gamma.png", png([[(10, 20, 30, 0)] * 2], extra=[(b"gAMA", struct.pack(">I", 100000))]))
        self.write("deep.png", png([[(2570, 5140, 7710, 0)] * 2], 16))
        self.write("deeper.png", png([[(2570, 5140, 7710, 0), (2570, 5140, 7711, 0)]], 16))
        self.touchstone("diff", "a.png", "gamma.png")
        self.touchstone("diff", "a.png", "deep.png")
        printed = self.json("diff", "a.png", "deeper.png", "-o", "diff.png", status=1)
        self.assertEqual((printed["differing"], printed["worst"]["x"]), (1, 1))
        self.touchstone("diff", "a.png", "deeper.png", "--threshold", "1")
        self.touchstone("diff", "a.png", "deeper.png", "--max-pixels", "1")
        self.touchstone("diff", "a.png", "diff.png", "-o", "a.png", status=2)


class Outputs(Workspace):
    def setUp(self):
        super().setUp()
        self.write("ship.png", png(frame_pixels()))
        self.write("ship.mtl", "newmtl hull\nmap_Kd ship.png\n")
        self.write("ship.obj", "mtllib ship.mtl\nusemtl hull\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")

    def test_a_picture_never_replaces_a_texture_of_its_input(self):
        self.write("ship.bin", struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0))
        self.write("ship.gltf", {
            "asset": {"version": "2.0"}, "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}], "images": [{"uri": "ship.png"}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": "ship.bin", "byteLength": 36}]})
        self.write("whole.json", {**frame(), "textures": {"a": {"file": "ship.png"}}})
        self.write("levels.json", {**frame(), "textures": {"a": {"levels": ["ship.png"]}}})
        self.write("model.json", {"scene": 1, "world": [{"type": "model", "file": "ship.obj"}]})
        self.write("mesh.json", {"scene": 1, "textures": {"a": {"file": "ship.png"}},
                                 "world": [{"mesh": "box", "material": {"texture": "a"}}]})
        before = self.files()
        for name in "ship.obj ship.gltf whole.json levels.json model.json mesh.json".split():
            message = self.touchstone("render", name, "-o", "./ship.png", status=2).stderr
            self.assertIn("the input's textures", message)
            self.assertEqual(self.files(), before)

    def test_a_capture_with_files_beside_it_cannot_go_to_a_stream(self):
        self.assertIn("beside", self.touchstone("capture", "ship.obj", "-o", "/dev/fd/1", status=2).stderr)
        self.write("a.frame.json", frame())
        self.assertIn('"draws"', self.touchstone("capture", "a.frame.json", "-o", "-").stdout)


class Goldens(Workspace):
    def setUp(self):
        super().setUp()
        self.write("scenes/a.frame.json", frame())

    def test_each_bad_golden_fails_in_its_own_words_and_is_left_untouched(self):
        good = png(frame_pixels())
        self.assertIn("missing", self.touchstone("test", status=1).stdout)
        self.assertFalse((self.root / "golden").exists())
        one_level, alpha = frame_pixels(), frame_pixels()
        one_level[3][2] = (128, 65, 32, 255)
        alpha[0][0] = (0, 0, 0, 254)
        for contents, words in [
            (png(one_level), r'(?s)1 of 64 .*\(2, 3\).*65.*64.*"quad".*a.diff.png.*touchstone approve a'),
            (png(alpha), "254"), (good[:-20], "unreadable"), (png(frame_pixels(size=9)), "wrong size"),
        ]:
            golden = self.write("golden/a.png", contents)
            self.assertRegex(self.touchstone("test", status=1).stdout, words)
            self.assertEqual(golden.read_bytes(), contents)
        self.write("golden/a.png", good)
        self.touchstone("test")

    def test_matching_nothing_fails_but_an_empty_shard_passes(self):
        self.touchstone("test", "--filter", "b*", status=1)
        self.touchstone("test", "--shard", "2/2")

    def test_a_bad_scene_exits_2_after_the_others_have_run(self):
        self.write("scenes/b.frame.json", "{")
        self.write("golden/old.png", b"")
        printed = self.json("test", status=2)
        self.assertEqual([case["status"] for case in printed["cases"]], ["missing", "error"])
        self.assertEqual(printed["orphans"], ["old"])

    def test_results_never_become_the_goldens_of_another_suite(self):
        self.write("more/b.frame.json", frame())
        self.touchstone("test", "more", "--golden", "sub/golden", status=1)
        for words in ["b"], ["--all"]:
            self.assertIn("sub/golden", self.touchstone("approve", *words, status=2).stderr)
        self.touchstone("test", status=1)
        for golden, name in ("golden", "a"), ("./sub/golden/", "b"):
            approvals = self.json("approve", "--all", "--golden", golden)["approvals"]
            self.assertEqual([each["name"] for each in approvals], [name])

    def test_the_report_of_another_machine_names_the_goldens_here(self):
        self.touchstone("test", "--golden", self.root / "gone/game/tests/golden", status=1)
        self.write("golden/other.png", b"")
        self.write("tests/golden/other.png", b"")
        self.touchstone("report")
        self.assertIn(b"approve --golden tests/golden a", self.files()["touchstone-out/junit.xml"])

    def test_the_printed_commands_approve_any_name(self):
        for name in [*ODD_NAMES, os.fsdecode(b"latin\xe9")]:
            self.write(f"scenes/{name}.frame.json", frame())
        folders = ["--golden", "my goldens", "--out", "it's out"]
        script = f'touchstone() {{ "{PROGRAM}" "$@"; }}; eval "$(touchstone test "$@" | sed -n "s/^  approve: //p")"'
        self.execute(["sh", "-c", script, "sh", *folders], env={**os.environ, "LC_ALL": "C"})
        self.assertEqual(self.json("test", *folders)["counts"]["passed"], len(ODD_NAMES) + 2)

    def test_shards_merge_into_junit_in_which_names_stay_text(self):
        for name in ODD_NAMES:
            self.write(f"scenes/{name}.frame.json", frame(name="</failure>\x01\uffff"))
            self.write(f"golden/{name}.png", png(frame_pixels((0, 0, 0, 255))))
        self.write("golden/a.png", png(frame_pixels()))
        for shard in "12":
            self.touchstone("test", "--shard", f"{shard}/2", "--out", f"ci/{shard}", status=1)
        shutil.rmtree(self.root / "golden")
        self.touchstone("report", "ci/1", "ci/2", "ci", "--out", "merged")
        root = ElementTree.parse(self.root / "merged/junit.xml").getroot()
        self.assertEqual((root.get("tests"), root.get("failures")), ("6", "5"))
        failures = {case.get("name"): case[0].text for case in root.iter("testcase") if len(case)}
        self.assertCountEqual(failures, ODD_NAMES)
        self.assertIn("</failure>", failures[ODD_NAMES[0]])


if __name__ == "__main__":
    unittest.main()
