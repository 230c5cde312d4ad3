"""Tiled's files as XML elements or JSON objects, checked and mended for pytiled-parser.

The library sets no limit on what it unpacks or opens, and needs keys that older or hand-made maps lack. So
files are opened here, and it gets one layer at a time.
"""

import json
import os
import zlib
from base64 import b64decode
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from gpagents.errors import InputError, Place
from gpagents.levels.files import read_text

Node = Any
"""An `Element` or a `dict`. Both have `get`."""

MAX_NODES = 2_000_000
RESAVE = "Open the map in Tiled and save it again."

_JSON_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects", "chunk": "chunks"}
_XML_LAYERS = ("layer", "objectgroup", "imagelayer", "group")
_OBJECT_DEFAULTS = {"id": 0, "x": 0, "y": 0, "width": 0, "height": 0, "rotation": 0, "name": "", "visible": 1}
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def parse(text: str, path: Path) -> Node:
    if sum(map(text.count, "<[{")) > MAX_NODES:
        raise InputError(path, f"has over {MAX_NODES:,} elements", "Save its tile layers as CSV, or crop it.")
    try:
        if not text.lstrip().startswith("<"):
            return json.loads(text)
        if "<!ENTITY" in text:
            raise InputError(path, "defines XML entities, which Tiled never does", RESAVE)
        return ElementTree.fromstring(text.lstrip())
    except json.JSONDecodeError as error:
        raise InputError(
            Place(path, error.lineno, error.colno), f"broken JSON: {error.msg}", RESAVE
        ) from None
    except ElementTree.ParseError as error:
        raise InputError(Place(path, error.position[0]), f"broken XML: {error}", RESAVE) from None


def open_linked(name: str, beside: Path, kind: str) -> tuple[Node, Path]:
    """A tileset or template that the file `beside` refers to."""
    path = beside.parent / name.replace("\\", "/")
    if not os.path.isfile(path):  # noqa: PTH113  (Path.is_file raises on overlong names)
        raise InputError(
            beside, f"its {kind} {name} isn't there", f"Put it at {path}, or embed it in the map with Tiled."
        )
    return parse(read_text(path), path), path


def children(node: Node, kind: str) -> list[Node]:
    return node.findall(kind) if isinstance(node, Element) else list(node.get(_JSON_LISTS[kind]) or ())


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


def template_parts(template: Node) -> tuple[Node, Node | None]:
    """Its object, and the tileset that the object's tile is from."""
    if isinstance(template, Element):
        return template.findall("object")[0], template.find("tileset")
    return template["object"], template.get("tileset")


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


def plain_tile_layer(node: Node) -> Node:
    """A tile layer with only its size and data, none of which unpacks to more than its size."""
    if isinstance(node, Element):
        plain = Element("layer", width=node.attrib["width"], height=node.attrib["height"])
        data = node.findall("data")[0]
        for block in data.findall("chunk") or [data]:
            if tiles := block.findall("tile"):
                block.text = ",".join(tile.get("gid", "0") for tile in tiles)
            if not (block.text or "").strip():
                return plain  # An infinite map's layer with nothing on it.
            _check_packing(block.text, data.get("compression"), node if block is data else block)
        plain.append(data)
        return plain
    kept = {key: node[key] for key in ("type", "width", "height", "data", "chunks") if key in node}
    if node.get("encoding") == "base64":
        kept |= {"encoding": "base64", "compression": node.get("compression", "")}
        for block in [*children(node, "chunk"), *([node] if "data" in node else [])]:
            _check_packing(block["data"], kept["compression"], block)
    return {"name": "", "opacity": 1, "visible": True, **kept}


def tile_count(node: Node) -> int:
    """How many tiles a layer says that it holds."""
    chunks = node.findall("data/chunk") if isinstance(node, Element) else children(node, "chunk")
    return sum(_area(block) for block in chunks or [node])


def _area(block: Node) -> int:
    return abs(int(block.get("width")) * int(block.get("height")))


def _check_packing(text: Any, compression: str | None, block: Node) -> None:
    if not compression:
        return
    packed, size = b64decode(text), 4 * _area(block)
    if compression == "zstd":
        fits = packed.count(_ZSTD_MAGIC) == 1 and _zstd_size(packed) == size
    elif compression in ("zlib", "gzip"):
        stream = zlib.decompressobj(zlib.MAX_WBITS | 32)
        fits = len(stream.decompress(packed, size + 1)) == size and stream.eof and not stream.unused_data
    else:
        raise ValueError(f"the compression `{compression}` is unknown")
    if not fits:
        raise ValueError("a layer's data doesn't unpack to the layer's size")


def _zstd_size(frame: bytes) -> int | None:
    """The unpacked size that a frame declares, to which the decoder holds it (RFC 8878, 3.1.1.1)."""
    descriptor = frame[4]
    one_segment = descriptor >> 5 & 1
    length = (one_segment, 2, 4, 8)[descriptor >> 6]
    first = 6 - one_segment + (0, 1, 2, 4)[descriptor & 3]
    if not frame.startswith(_ZSTD_MAGIC) or not length:
        return None
    return int.from_bytes(frame[first : first + length], "little") + (256 if length == 2 else 0)
