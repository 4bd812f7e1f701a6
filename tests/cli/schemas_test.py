"""The JSON Schemas agree with the project's files and with the program."""

import json
import re
import sys
import unittest

from workspace import SOURCE, Workspace

try:
    import jsonschema
except ImportError:
    print("skipped: Python has no jsonschema module")
    sys.exit(77)


def load(path):
    """JSON, without its comments."""
    strings_and_comments = re.compile(r'("(?:\\.|[^"\\])*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
    return json.loads(strings_and_comments.sub(r"\1", path.read_text(encoding="utf-8-sig")))


SCHEMAS = {path.name: load(path) for path in (SOURCE / "docs/schemas").glob("*.schema.json")}


def faults(kind, document):
    schema = SCHEMAS[f"{kind}.schema.json"]
    resolver = jsonschema.RefResolver(f"{kind}.schema.json", schema, store=SCHEMAS)
    errors = jsonschema.Draft7Validator(schema, resolver=resolver).iter_errors(document)
    return [f"{list(error.absolute_path)}: {error.message}"[:300] for error in errors]


class Schemas(Workspace):
    def test_they_are_valid_schemas(self):
        for schema in SCHEMAS.values():
            jsonschema.Draft7Validator.check_schema(schema)

    def test_every_scene_and_frame_file_fits(self):
        for kind in ("frame", "scene"):
            files = sorted((SOURCE / "scenes").rglob(f"*.{kind}.json"))
            self.assertGreaterEqual(len(files), 25)
            for path in files:
                with self.subTest(path.name):
                    self.assertEqual(faults(kind, load(path)), [])

    def test_a_capture_fits(self):
        for name in ("single-pass", "transparent-background", "viewport"):
            self.touchstone("capture", SOURCE / f"scenes/pipeline/{name}.scene.json",
                            "-o", f"{name}.frame.json")
            self.assertEqual(faults("frame", load(self.root / f"{name}.frame.json")), [])

    def test_a_capture_of_passes_and_clip_space_fits(self):
        for name in ("render-to-texture", "copy", "depth-only", "near-plane", "polygon-modes"):
            self.touchstone("capture", SOURCE / f"scenes/frames/{name}.frame.json",
                            "-o", f"{name}.frame.json")
            self.assertEqual(faults("frame", load(self.root / f"{name}.frame.json")), [])

    def test_a_material_takes_the_samplers_and_blends_of_a_draw(self):
        material = {"filter": {"magnify": "nearest", "level_bias": 1}, "address": "border",
                    "blend": {"source": "one", "destination": "one", "equation": "max"}}
        document = {"scene": 1, "size": [8, 8], "materials": {"m": material}}
        self.assertEqual(faults("scene", document), [])
        self.touchstone("render", self.write("a.scene.json", document), "-o", "x.png")

    def test_they_refuse_what_the_program_refuses(self):
        for kind, mistake in [
            ("scene", {"world": [{"mesh": "box", "postion": [0, 0, 1]}]}),
            ("scene", {"world": [{"mesh": "box", "material": {"blend": "over"}}]}),
            ("scene", {"world": [{"type": "ball", "size": -1}]}),
            ("scene", {"camera": {"fov": 180}}),
            ("scene", {"lights": [{"type": "ambient", "range": 2}]}),
            ("scene", {"alpha_lists": {"quality": 6}}),
            ("frame", {"draws": [{"vertices": [[0, 0, 0, 1, "red"]]}]}),
            ("frame", {"draws": [{"vertices": [], "depth_test": "greater_or_equal"}]}),
            ("frame", {"draws": [{"vertices": [], "stencil": {"reference": 256}}]}),
            ("frame", {"draws": [{"vertices": [], "filter": {"level_bias": 17}}]}),
            ("frame", {"draws": [{"vertices": [], "line_width": 0}]}),
            ("frame", {"draws": [{"vertices": [], "clip_space": {"depth_range": [0, 1]}}]}),
            ("frame", {"draws": [{"vertices": [], "marks": [[0, 0, 0]]}]}),
            ("frame", {"draws": [{"pass": {"name": "no target"}}]}),
            ("frame", {"draws": [{"copy": {"to": [0, 0]}}]}),
            ("frame", {"draws": [{"clear": {"stencil": -1}}]}),
            ("frame", {"textures": {"t": {"target": "depth", "mips": True}}}),
        ]:
            with self.subTest(mistake):
                document = {kind: 1, "size": [8, 8], **mistake}
                self.assertNotEqual(faults(kind, document), [])
                self.touchstone("render", self.write("bad.json", document), "-o", "x.png", status=2)

    def test_they_have_the_keys_that_the_program_reads(self):
        scene = SCHEMAS["scene.schema.json"]
        places = {"camera": lambda value: {"camera": value},
                  "material_definition": lambda value: {"materials": {"m": value}},
                  "alpha_lists": lambda value: {"alpha_lists": value},
                  **{choice["$ref"].split("/")[-1]: lambda value: {"world": [value]}
                     for choice in scene["definitions"]["object"]["anyOf"]}}
        for name, place in {"": lambda value: value, **places}.items():
            properties = (scene["definitions"][name] if name else scene)["properties"]
            typed = {"type": properties["type"]["const"]} if "type" in properties else {}
            path = self.write("a.scene.json", {"scene": 1, **place({**typed, "zzzzzzzzzzzz": 1})})
            message = self.touchstone("render", path, "-o", "x.png", status=2).stderr
            known = set(re.findall(r"\w+", message.split("valid are")[1]))
            with self.subTest(name):
                self.assertEqual(known - set(properties), set())
                if "..." not in message:  # A long list is cut short.
                    self.assertEqual(set(properties) - known - {"$schema"}, set())


if __name__ == "__main__":
    unittest.main()
