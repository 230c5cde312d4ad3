"""The slips that people, editors and broken downloads make in a file."""

import json
import re
from random import Random
from typing import Any

_PIECE = re.compile(rb"-?[0-9][0-9.]*|[A-Za-z_]+|\s+|.", re.DOTALL)
_NUMBERS = [
    b"9" * 5000,
    *b"0 0 -1 1 1 2 3 9 60 255 256 0.5 0.001 1000 16384 65536 1000000".split(),
    *b"2147483647 -2147483649 1e309 nan 00".split(),
]
_ODDITIES = [
    *b"""( ) [ ] { } < > " , ; # = : null true [] {} "" \\ud800""".split(),
    *(b"\x00", b"\xff", b"\xff\xff\xff\x7f", b"\xff\xff\xff\xff"),
    *(char.encode() for char in "\n\r\t \ufefféİ²٣\u2028"),
]
_VALUES = [None, True, 0, -1, 1, 2, 0.5, 300, 70_000, 2**31, 1e300, float("nan"), "", "a", [], [[]], {}]


def damage(sample: bytes, random: Random) -> bytes:
    """The sample after one slip, which mostly keeps it close to valid."""
    kind = random.randrange(10)
    if kind >= 7:
        # In place, so that rows and binary offsets stay as they are.
        at = random.randrange(len(sample) + 1)
        byte = random.choice((random.randrange(256), random.randrange(33, 127), *sample[at // 2 :][:1] * 2))
        return sample[:at] + bytes([byte]) + sample[at + 1 :]
    pieces = _PIECE.findall(sample) or [b""]
    at = random.randrange(len(pieces))
    until = at + random.choice((1, 1, 2, 5, 20))
    if kind < 3:
        at = random.choice([index for index, piece in enumerate(pieces) if piece[-1:].isdigit()] or [at])
        pieces[at] = random.choice(_NUMBERS)
    elif kind == 3:
        pieces[at:until] = [random.choice(_ODDITIES)]
    elif kind == 4:
        pieces[at] = random.choice(pieces)
    elif kind == 5:
        del pieces[at : until if random.random() < 0.8 else None]
    else:
        pieces[at:until] *= random.choice((2, 2, 2, 3, 3, 3, 10, 1000))
    return b"".join(pieces)


def edit_json(sample: bytes, random: Random) -> bytes:
    """Still JSON, with one value removed, repeated, or replaced by an odd one or by another of its own."""
    root = json.loads(sample)
    (holder, key), (other, other_key) = _spot(root, random), _spot(root, random)
    kind = random.randrange(6)
    if kind == 0:
        del holder[key]
    elif kind == 1 and isinstance(holder, list):
        holder.insert(key, holder[key])
    else:
        holder[key] = json.loads(json.dumps(other[other_key])) if kind < 3 else random.choice(_VALUES)
    return json.dumps(root).encode()


def _spot(holder: Any, random: Random) -> tuple[Any, Any]:
    while True:
        keys = list(holder) if isinstance(holder, dict) else range(len(holder))
        key = random.choices(keys, [len(str(holder[key])) ** 0.7 for key in keys])[0]
        if not (isinstance(holder[key], dict | list) and holder[key]) or random.random() < 0.1:
            return holder, key
        holder = holder[key]
