"""The tile numbers of a Tiled layer, in every encoding.

pytiled-parser unpacks without a limit, and a byte at a time into lists, so this is done here.
"""

import sys
import zlib
from base64 import b64decode
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from gpagents.levels.readers.maps.patch import Patch
from gpagents.levels.readers.tiled import raw
from gpagents.levels.readers.tiled.raw import Node

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

WITHOUT_FLIPS = 0x0FFF_FFFF


class _Block(NamedTuple):
    """A whole layer, or a chunk of an infinite one, before it is unpacked."""

    left: int
    top: int
    width: int
    height: int
    data: str | list[Any]


class PackedLayer:
    def __init__(self, node: Node, name: str) -> None:
        self._name = name
        holder = node.findall("data")[0] if isinstance(node, Element) else node
        self._is_base64 = holder.get("encoding") == "base64"
        self._compression = holder.get("compression")
        chunks = raw.children(holder, "chunk")
        blocks = [_block(raw.finite(each.get("x")), raw.finite(each.get("y")), each, each) for each in chunks]
        # An infinite map's layer may have nothing on it.
        self._blocks = [block for block in blocks or [_block(0, 0, node, holder)] if block.data]
        self._left = min((block.left for block in self._blocks), default=0)
        self._top = min((block.top for block in self._blocks), default=0)
        self._width = max((block.left + block.width for block in self._blocks), default=0) - self._left
        self._height = max((block.top + block.height for block in self._blocks), default=0) - self._top

    @property
    def size(self) -> int:
        """How many tiles unpacking would take."""
        return max(self._width * self._height, sum(block.width * block.height for block in self._blocks))

    def unpack(self) -> Patch:
        layer = Patch(self._left, self._top, np.zeros((self._height, self._width), np.uint32))
        for left, top, width, height, data in self._blocks:
            gids = self._numbers(data, 4 * width * height)
            if gids.shape != (width * height,):
                raise ValueError(f"layer `{self._name}` doesn't hold {width} x {height} tiles")
            block = Patch(left, top, gids.reshape(height, width))
            np.bitwise_and(block.values, WITHOUT_FLIPS, out=layer.within(block))
        return layer

    def _numbers(self, data: Any, size: int) -> NDArray[np.uint32]:
        if self._is_base64:
            return np.frombuffer(_decompress(b64decode(data), self._compression, size), "<u4")
        if isinstance(data, str):
            return np.fromstring(data, np.uint32, sep=",")
        return np.fromiter(data, np.int64, len(data)).astype(np.uint32)


def _block(left: float, top: float, sized: Node, holder: Node) -> _Block:
    width, height = int(sized.get("width", 0)), int(sized.get("height", 0))
    if isinstance(holder, Element):
        data = [int(tile.get("gid", 0)) for tile in holder.findall("tile")] or (holder.text or "").strip()
    else:
        data = holder.get("data", "")
    if data and min(width, height) < 1:
        raise ValueError("a layer's sizes must be at least 1")
    return _Block(int(left), int(top), width, height, data)


def _decompress(packed: bytes, compression: str | None, size: int) -> bytes:
    """Stops just past `size`, however much the data would unpack to."""
    if not compression:
        return packed
    if compression not in ("zlib", "gzip", "zstd"):
        raise ValueError(f"the compression `{compression}` is unknown")
    stream = zstd.ZstdDecompressor() if compression == "zstd" else zlib.decompressobj(zlib.MAX_WBITS | 32)
    try:
        unpacked = stream.decompress(packed, size + 1)
    except (zlib.error, zstd.ZstdError) as error:
        raise ValueError(error) from None
    if len(unpacked) != size or not stream.eof:
        raise ValueError("a layer's data doesn't unpack to the layer's size")
    return unpacked
