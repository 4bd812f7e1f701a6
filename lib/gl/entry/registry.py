"""Reads Khronos's gl.xml, and says which kinds of context have each command and enum."""

import xml.etree.ElementTree as ET
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Api:
    """One of gl::Api, in its order."""

    family: str
    version: float
    profile: str
    tags: frozenset[str]  # Those of extensions.txt that name it.


APIS = (
    Api("gl", 3.3, "compatibility", frozenset({"gl", "legacy"})),
    Api("gl", 3.3, "core", frozenset({"gl"})),
    Api("gles2", 3.0, "", frozenset({"es"})),
)
LEGACY_APIS = 0b1


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str
    length: str  # Of what a pointer names, as gl.xml gives it.
    group: str  # Of the enums that it takes.

    @property
    def is_pointer(self) -> bool:
        return "*" in self.type

    @property
    def element(self) -> str:
        return self.type.replace("const", "").replace("*", "").strip()


@dataclass(frozen=True)
class Command:
    name: str
    result: str
    parameters: tuple[Parameter, ...]
    alias: str


def name_and_type(element: ET.Element) -> tuple[str, str]:
    name = element.findtext("name", "")
    return name, "".join(element.itertext()).removesuffix(name).strip()


def read_command(element: ET.Element) -> Command:
    name, result = name_and_type(element[0])
    parameters = tuple(
        Parameter(*name_and_type(p), p.get("len", ""), p.get("group", ""))
        for p in element.findall("param")
    )
    aliases = [alias.attrib["name"] for alias in element.findall("alias")]
    return Command(name, result, parameters, aliases[0] if aliases else "")


class Registry:
    def __init__(self, gl_xml: Path, extensions_txt: Path) -> None:
        self.root = ET.parse(gl_xml).getroot()
        self.commands = {c.name: c for c in map(read_command, self.root.findall("commands/*"))}
        enums = [e for e in self.root.findall("enums/enum") if e.get("api", "gl") == "gl"]
        self.enums = {e.attrib["name"]: e.attrib["value"] + e.get("type", "") for e in enums}
        self.enum_groups = {e.attrib["name"]: e.get("group", "").split(",") for e in enums}
        lines = [line.split() for line in extensions_txt.read_text().splitlines()]
        tags = {words[0]: set(words[1:]) for words in lines if words and words[0] != "#"}
        # For each extension, and each command or enum, a bit for each of APIS that has it.
        self.extensions = {
            name: sum(1 << i for i, api in enumerate(APIS) if api.tags & tags[name])
            for name in sorted(tags)
        }
        self.apis: dict[str, int] = defaultdict(int)
        for i, api in enumerate(APIS):
            for name in self.names_in(api, [e for e in tags if api.tags & tags[e]]):
                self.apis[name] |= 1 << i

    def names_in(self, api: Api, extensions: list[str]) -> list[str]:
        versions = [
            feature
            for feature in self.root.findall("feature")
            if feature.get("api") == api.family and float(feature.attrib["number"]) <= api.version
        ]
        added = [e for e in self.root.findall("extensions/*") if e.get("name") in extensions]
        names: dict[str, bool] = {}
        for block in (block for part in versions + added for block in part):
            if block.get("api", api.family) != api.family:
                continue
            if block.get("profile", api.profile) == api.profile:
                names.update({item.attrib["name"]: block.tag == "require" for item in block})
        return [name for name, required in names.items() if required]
