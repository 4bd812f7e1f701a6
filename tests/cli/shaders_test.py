"""User shaders and texture options, through scene files and the command line."""

import os
import subprocess
import unittest

from workspace import PROGRAM, Workspace, frame, png

EFFECT = """#version 450
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 result;
layout(set = 2, binding = 0) uniform sampler2D frame;
layout(set = 3, binding = 0) uniform Effect { vec4 facts; vec4 parameters; };
void main() { vec4 c = texture(frame, uv); result = vec4(%s, 1); }
"""
SURFACE = "void surface(inout Surface s, vec4 parameters, float time) { %s }"


class Rendering(Workspace):
    def setUp(self):
        super().setUp()
        self.environment = {**os.environ, "XDG_CACHE_HOME": str(self.root / "cache")}

    def render(self, *words, status=0, **variables):
        return self.touchstone("render", *words, "-o", "out.png", status=status,
                               env={**self.environment, **variables})

    def assert_shows(self, rows, threshold=0):
        self.write("expected.png", png(rows))
        self.touchstone("diff", "expected.png", "out.png", "--threshold", str(threshold))

    def assert_flat(self, *color):
        self.assert_shows([[(*color, 255)] * 8] * 8, threshold=1)

    def scene(self, **keys):
        return self.write("a.scene.json", {"scene": 1, "size": [8, 8], **keys})


class Textures(Rendering):
    def setUp(self):
        super().setUp()
        self.write("t.png", png([[(0, 0, 0, 255), (200, 100, 50, 255)]] * 2))
        self.input = self.scene(background_picture={"file": "t.png"})

    def test_the_size_limit_drops_levels(self):
        self.render(self.input, "--texture-size-limit", "1")
        self.assert_flat(100, 50, 25)

    def test_only_compression_fills_the_cache(self):
        self.render(self.input)
        self.assertFalse((self.root / "cache").exists())
        (self.root / "out.png").rename(self.root / "plain.png")
        self.render(self.input, "--compress-textures")
        self.touchstone("diff", "plain.png", "out.png", "--threshold", "1")
        self.assertEqual([path.read_bytes()[:4] for path in self.root.glob("cache/touchstone/*")],
                         [b"TSTX"])

    def test_png_work_on_the_software_device_loads_no_module(self):
        loaded = self.render(self.input, LD_DEBUG="files").stderr
        self.assertIn("libpng", loaded)
        self.assertNotRegex(loaded, "libjpeg|libtiff|libwebp|OpenEXR|shader_compiler")


class Shaders(Rendering):
    def setUp(self):
        super().setUp()
        self.write("a.frame.json", frame())
        self.write("invert.frag", EFFECT % "1 - c.rgb")
        self.write("dim.frag", EFFECT % "c.rgb * 0.4 + parameters.xyz * facts.z")
        self.write("bad.frag", EFFECT % "oops")
        first = subprocess.run(
            [PROGRAM, "render", "a.frame.json", "-o", "first.png", "--effect", "invert.frag"],
            cwd=self.root, env=self.environment, capture_output=True, text=True, check=False)
        if "TOUCHSTONE_SHADER_COMPILER" in first.stderr:
            self.skipTest(first.stderr)

    def test_effects_run_in_the_order_given_after_the_files_own(self):
        plain = self.scene(background_color="#3264c8")
        self.render(plain, "--effect", "invert.frag", "--effect", "dim.frag")
        self.assert_flat(82, 62, 22)
        own = {"seconds": 2, "effects": [{"file": "dim.frag", "order": 9, "parameters": [0.1]}]}
        self.render(self.scene(background_color="#3264c8", shaders=own), "--effect", "invert.frag")
        self.assert_flat(184, 215, 175)

    def test_a_second_run_compiles_nothing(self):
        def compiles():
            result = self.render("a.frame.json", "--effect", "invert.frag", LD_DEBUG="files")
            return "shader_compiler" in result.stderr

        self.assertFalse(compiles())
        self.write("invert.frag", EFFECT % "1.0 - c.rgb")
        self.assertEqual([compiles(), compiles()], [True, False])
        for path in self.root.glob("cache/touchstone/*"):
            path.write_bytes(path.read_bytes()[:-1])
        self.assertEqual([compiles(), compiles()], [True, False])

    def test_a_bad_shader_exits_2_and_leaves_no_picture(self):
        result = self.render("a.frame.json", "--effect", "bad.frag", status=2)
        self.assertIn("bad.frag:6: 'oops'", result.stderr)
        self.assertFalse((self.root / "out.png").exists())
        self.write("scenes/a.scene.json", {"scene": 1, "shaders": {"effects": ["../bad.frag"]}})
        result = self.touchstone("test", status=2)
        self.assertIn("bad.frag:6:", result.stdout + result.stderr)

    def test_verify_explain_and_capture_take_an_effect(self):
        dimmed = ["a.frame.json", "--effect", "dim.frag"]
        self.render(*dimmed)
        self.touchstone("verify", *dimmed, "out.png")
        self.touchstone("verify", "a.frame.json", "out.png", status=1)
        self.assertIn("dim.frag", self.touchstone("explain", *dimmed, "1", "1").stdout)
        self.touchstone("capture", *dimmed, "-o", "b.frame.json")
        self.touchstone("render", "b.frame.json", "-o", "b.png")
        self.touchstone("diff", "b.png", "out.png")

    def test_a_tolerance_covers_only_what_the_bounds_leave_unproven(self):
        self.write("noise.frag", EFFECT % "uv.x < 0.5 ? c.rgb : vec3(fract(sin(uv.y) * 43758.5))")
        noisy = {"background_color": "#404040", "shaders": {"effects": ["noise.frag"]}}
        self.render(self.scene(**noisy))
        self.assertIn("unproven", self.touchstone("verify", "a.scene.json", "out.png", status=1).stdout)
        self.scene(**noisy, tolerance={"threshold": 20})
        self.touchstone("verify", "a.scene.json", "out.png")
        self.render(self.scene(**{**noisy, "background_color": "#484848"}))
        self.scene(**noisy, tolerance={"threshold": 20})
        self.touchstone("verify", "a.scene.json", "out.png", status=1)

    def test_the_built_in_looks_need_no_compiler(self):
        loaded = self.render("a.frame.json", "--look", "enhanced", LD_DEBUG="files").stderr
        self.assertNotIn("shader_compiler", loaded)

    def test_the_switch_leaves_them_out(self):
        self.render(self.scene(shaders={"effects": ["bad.frag"]}), "--effect", "bad.frag",
                    "--no-shaders")
        self.assert_flat(0, 0, 0)

    def test_a_see_through_object_is_drawn_after_what_lies_behind_it(self):
        self.write("glass.glsl", SURFACE % "s.alpha = s.position.z / 8;")
        wall = {"mesh": "quad", "scale": 50}
        world = [{**wall, "position": [0, 0, 3], "material": {"tint": "#285078", "lit": False}},
                 {**wall, "position": [0, 0, 2], "name": "Pane",
                  "material": {"texture": "Amber", "lit": False}}]
        self.write("amber.png", png([[(200, 100, 40, 255)]]))
        for where in ({"objects": ["PANE"]}, {"textures": ["amber"]}):
            shaders = {"surfaces": [{"file": "glass.glsl", "see_through": True, **where}]}
            self.render(self.scene(world=world, textures={"Amber": {"file": "amber.png"}},
                                   shaders=shaders))
            self.assert_flat(80, 85, 100)

    def test_a_function_that_cannot_show_earns_a_warning(self):
        self.write("f.glsl", SURFACE % "")
        shaders = {"surfaces": [{"file": "f.glsl", "objects": ["shp"], "everywhere": True}]}
        warnings = self.render(self.scene(shaders=shaders)).stderr
        self.assertIn('nothing called "shp"', warnings)
        self.assertIn("pixel_lighting", warnings)

    def test_a_printed_shader_is_the_start_of_a_replacement(self):
        source = self.touchstone("shader", "scene").stdout
        self.write("mine.glsl", source.replace("result = c;", "result = c.bgra;"))
        wall = {"mesh": "quad", "scale": 50, "position": [0, 0, 2],
                "material": {"tint": "#285078", "lit": False}}
        self.render(self.scene(world=[wall], shaders={"replace": {"scene": "mine.glsl"}}))
        self.assert_flat(120, 80, 40)


if __name__ == "__main__":
    unittest.main()
