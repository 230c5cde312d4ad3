"""Tiled's files as XML elements or JSON objects, checked and mended for pytiled-parser.

The library sets no limit on what it opens, and needs keys that older or hand-made maps lack. So files are
opened here, and it gets one object at a time.
"""

import json
import re
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from gpagents.errors import InputError, Place
from gpagents.levels.files import MAX_FILE_BYTES, find_file, read_text

Node = Any
"""An `Element` or a `dict`. Both have `get`."""

MAX_NODES = 4_000_000
"""Elements and attributes, in a map and the files that it refers to."""
RESAVE = "Open the map in Tiled and save it again."

_JSON_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}
_XML = re.compile(r"[^{]*?<")
"""A tag before any brace: what stands above it is then a fault in XML, not in JSON."""
_XML_LAYERS = ("layer", "objectgroup", "imagelayer", "group")
_CORNERED, _ROUND = ("polygon", "polyline"), ("ellipse", "point")
_SHARED_FIELDS = ("name", "class", "type", "gid", "width", "height", "rotation")
_OBJECT_DEFAULTS = {"id": 0, "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0, "name": "", "visible": 1}


class Files:
    """Opens a map and what it refers to, each file once, and holds them to the limits together."""

    def __init__(self) -> None:
        self._linked: dict[Path, Node] = {}
        self._characters = self._nodes = 0

    def parse(self, text: str, path: Path) -> Node:
        self._characters += len(text)
        self._nodes += sum(map(text.count, "<=[{:"))
        if self._characters > MAX_FILE_BYTES:
            raise InputError(path, f"takes its map over {MAX_FILE_BYTES // 2**20} MB", "Use smaller files.")
        if self._nodes > MAX_NODES:
            cause = f"has over {MAX_NODES:,} elements and attributes"
            raise InputError(path, cause, "Save its tile layers as CSV, or crop it.")
        return _parse(text, path)

    def linked(self, name: str, beside: Path, kind: str) -> tuple[Node, Path]:
        """A tileset or template that the file `beside` refers to."""
        wanted = beside.parent / name.replace("\\", "/")
        if not (path := find_file(wanted)):
            remedy = f"Put it at {wanted}, or embed it in the map with Tiled."
            raise InputError(beside, f"its {kind} {name} isn't there", remedy)
        if (key := path.resolve()) not in self._linked:
            self._linked[key] = self.parse(read_text(path), path)
        return self._linked[key], path


def _parse(text: str, path: Path) -> Node:
    if not text.strip():
        raise InputError(path, "is empty", RESAVE)
    try:
        if not _XML.match(text):
            return json.loads(text)
        if "<!ENTITY" in text or "<!ATTLIST" in text:
            raise InputError(path, "defines XML entities or defaults, which Tiled never does", RESAVE)
        return ElementTree.fromstring(text.lstrip())
    except json.JSONDecodeError as error:
        raise InputError(
            Place(path, error.lineno, error.colno), f"broken JSON: {error.msg}", RESAVE
        ) from None
    except ElementTree.ParseError as error:
        line = error.position[0] + text[: len(text) - len(text.lstrip())].count("\n")
        cause = f"broken XML: {error.msg.partition(':')[0]}"
        raise InputError(Place(path, line), cause, RESAVE) from None


def finite(value: Any) -> float:
    if not abs(number := float(value)) < 2**31:
        raise ValueError(f"{value} is out of range")
    return number


def children(node: Node, kind: str) -> list[Node]:
    return node.findall(kind) if isinstance(node, Element) else list(node.get(_JSON_LISTS[kind]) or ())


def child(node: Node, kind: str) -> Node | None:
    return node.find(kind) if isinstance(node, Element) else node.get(kind) or None


def tiles(tileset: Node) -> dict[int, Node]:
    """By id. Up to Tiled 1.1, JSON had them under their ids, and their properties apart."""
    if isinstance(tileset, Element) or isinstance(tileset.get("tiles"), list):
        return {int(tile.get("id")): tile for tile in children(tileset, "tile")}
    found = {int(id): dict(tile) for id, tile in (tileset.get("tiles") or {}).items()}
    for id, listed in (tileset.get("tileproperties") or {}).items():
        found.setdefault(int(id), {})["properties"] = listed
    return found


def names(node: Node, *keys: str) -> tuple[str, ...]:
    return tuple(str(name) for key in keys if (name := node.get(key)))


def is_hidden(node: Node) -> bool:
    return node.get("visible") in ("0", False)


def layers(node: Node) -> list[Node]:
    if isinstance(node, Element):
        return [child for child in node if child.tag in _XML_LAYERS]
    return list(node["layers"])


def kind_of(node: Node) -> str:
    """`map`, `tileset`, `layer`, `objectgroup`, `imagelayer` or `group`."""
    return node.tag if isinstance(node, Element) else str(node.get("type", "")).replace("tilelayer", "layer")


def properties(node: Node) -> dict[str, str]:
    """Custom properties as text, whatever their types."""
    if isinstance(node, Element):
        return {each.attrib["name"]: each.get("value", "") for each in node.findall("properties/property")}
    listed = node.get("properties") or ()
    pairs = listed.items() if isinstance(listed, dict) else ((each["name"], each["value"]) for each in listed)
    return {str(name): str(value).lower() if isinstance(value, bool) else str(value) for name, value in pairs}


def references(node: Node) -> tuple[str, ...]:
    """The ids in its properties of the type `object`, where 0 stands for none."""
    listed = node.findall("properties/property") if isinstance(node, Element) else node.get("properties")
    typed = (each for each in listed if each.get("type") == "object") if isinstance(listed, list) else ()
    return tuple(id for each in typed if (id := str(each.get("value", 0))) != "0")


def template_parts(template: Node) -> tuple[Node, Node | None]:
    """Its object, and the tileset that the object's tile is from."""
    if isinstance(template, Element):
        return template.findall("object")[0], template.find("tileset")
    return template["object"], template.get("tileset")


def in_format_of(node: Node, model: Node) -> Node:
    """A template's object as XML or as JSON, whichever `node` is."""
    if isinstance(node, Element) == isinstance(model, Element):
        return model
    if isinstance(model, Element):
        fields: dict[str, Any] = dict(
            model.items(), properties=properties(model), visible=not is_hidden(model)
        )
        fields |= {key: float(fields[key]) for key in ("width", "height", "rotation") if key in fields}
        fields |= {"gid": int(fields["gid"])} if "gid" in fields else {}
        for part in model:
            if part.tag in _CORNERED:
                corners = (pair.split(",") for pair in part.attrib["points"].split())
                fields[part.tag] = [{"x": float(x), "y": float(y)} for x, y in corners]
            elif part.tag in _ROUND:
                fields[part.tag] = True
        return fields
    element = Element("object", {key: str(model[key]) for key in _SHARED_FIELDS if key in model})
    element.set("visible", "0" if is_hidden(model) else "1")
    holder = SubElement(element, "properties")
    holder.extend(Element("property", name=name, value=value) for name, value in properties(model).items())
    for kind in filter(model.get, _CORNERED + _ROUND):
        listed = model[kind] if kind in _CORNERED else ()
        SubElement(element, kind, points=" ".join("{x},{y}".format(**corner) for corner in listed))
    return element


def plain_object(node: Node, template: Node | None) -> Node:
    """An object laid over its template, with every key that the library needs and no properties."""
    parts = [node] if template is None else [template, node]
    fields: dict[str, Any] = dict(_OBJECT_DEFAULTS)
    for part in parts:
        fields.update(part.items())
    fields.pop("template", None)
    fields.pop("properties", None)
    if not isinstance(node, Element):
        return fields
    merged = Element("object", {key: str(value) for key, value in fields.items()})
    merged.extend(child for part in parts[::-1] for child in part if child.tag != "properties")
    return merged


def corner_count(plain: Node) -> int:
    """Of an object that is a polygon or a line."""
    if isinstance(plain, Element):
        return sum(child.get("points", "").count(",") for child in plain)
    return len(plain.get("polygon") or ()) + len(plain.get("polyline") or ())
