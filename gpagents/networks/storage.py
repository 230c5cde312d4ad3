"""Networks as JSON. Compiled code has no bounds checks, so loading trusts nothing."""

import json
from functools import cache
from itertools import islice
from os import PathLike
from typing import Any

from gpagents.errors import InputError, Place, suggest
from gpagents.games import get_game
from gpagents.languages.program import MAX_DECIDE_EVERY
from gpagents.networks.interface import Interface
from gpagents.networks.network import Link, Network

FORMAT = "gpagents-network"
VERSION = 1
MAX_HIDDEN = 10_000
MAX_LINKS = 100_000
MAX_WEIGHT = 1e6

_KEYS = ("format", "version", "game", "decide_every", "sensors", "outputs", "hidden", "links")
_USE_ANOTHER = "Give a network that `gpagents evolve --agent neat` or `--agent mlp` saved."


def format_network(network: Network) -> str:
    """A link a line, so that files read and diff well."""
    interface = network.interface
    header = {
        "format": FORMAT,
        "version": VERSION,
        "game": network.game,
        "decide_every": network.decide_every,
        "sensors": interface.names[: interface.frame.bias],
        "outputs": interface.names[interface.frame.bias + 1 :],
        "hidden": len(network.hidden),
    }
    entries = "".join(f'  "{key}": {json.dumps(value)},\n' for key, value in header.items())
    name_of = cache(lambda node: json.dumps(interface.name_of(node)))
    links = ",".join(
        f"\n    [{name_of(source)}, {name_of(target)}, {weight}]" for source, target, weight in network.links
    )
    return f'{{\n{entries}  "links": [{links}\n  ]\n}}\n'


def parse_network(text: str, file: str | PathLike[str] = "<network>") -> Network:
    reader = _Reader(text, file)
    interface = reader.interface()
    hidden = reader.whole_number("hidden", 0, MAX_HIDDEN)
    links = reader.links(interface, hidden)
    genome = Network(interface, links).genome()
    return Network.expressed_by(genome, interface, reader.whole_number("decide_every", 1, MAX_DECIDE_EVERY))


def _shown(value: object) -> str:
    """Show only the start of a value, since it may be huge or very deeply nested."""
    text = "".join(islice(json.JSONEncoder().iterencode(value), 81))
    return text if len(text) <= 80 else f"{text[:77]}..."


class _Reader:
    def __init__(self, text: str, file: str | PathLike[str]) -> None:
        self.file = file
        try:
            self.entries: dict[str, Any] = json.loads(text, object_pairs_hook=self._object)
        except json.JSONDecodeError as error:
            place = Place(file, error.lineno, error.colno, text.split("\n")[error.lineno - 1])
            raise InputError(place, f"isn't valid JSON: {error.msg}", "Mend the file there.") from None
        except (RecursionError, ValueError):
            raise InputError(file, "is nested too deeply or holds a huge number", _USE_ANOTHER) from None
        if not isinstance(self.entries, dict) or _shown(self.entries.get("format")).lower() != f'"{FORMAT}"':
            raise InputError(file, f'isn\'t a network: it lacks "format": "{FORMAT}"', _USE_ANOTHER)
        if (version := self.whole_number("version", 1, 1_000_000)) > VERSION:
            cause = f"is a network of version {version}, and this gpagents reads up to version {VERSION}"
            raise InputError(file, cause, "Upgrade gpagents.")
        for key in self.entries:
            if key not in _KEYS:
                raise InputError(file, f"a network has no entry {_shown(key)}", suggest(key, _KEYS))

    def _object(self, pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for key, value in pairs:
            if key.lower() in entries:
                raise InputError(self.file, f"{_shown(key)} is given twice", "Keep one of the two.")
            entries[key.lower()] = value
        return entries

    def entry(self, key: str, kind: type, wanted: str) -> Any:
        if key not in self.entries:
            raise InputError(self.file, f"`{key}` is missing", f"Add it, as {wanted}.")
        if type(self.entries[key]) is not kind:
            raise self.wrong(key, wanted)
        return self.entries[key]

    def wrong(self, key: str, wanted: str) -> InputError:
        return InputError(self.file, f"`{key}` can't be {_shown(self.entries[key])}", f"Give {wanted}.")

    def whole_number(self, key: str, low: int, high: int) -> int:
        wanted = f"a whole number from {low} to {high}"
        number: int = self.entry(key, int, wanted)
        if not low <= number <= high:
            raise self.wrong(key, wanted)
        return number

    def names(self, key: str) -> list[str]:
        wanted = "a list of different names"
        names = self.entry(key, list, wanted)
        if not all(isinstance(name, str) for name in names) or len(set(map(str.lower, names))) < len(names):
            raise self.wrong(key, wanted)
        return [name.lower() for name in names]

    def interface(self) -> Interface:
        vocabulary = get_game(self.entry("game", str, "a game's name"), Place(self.file)).vocabulary
        sensors, ids = self.names("sensors"), vocabulary.sensor_ids
        for name in sensors:
            if name not in ids:
                cause = f"{vocabulary.game} has no sensor {_shown(name)}"
                raise InputError(self.file, cause, suggest(name, ids))
        # Outputs that set no axis mark a network that plays an environment through its bins.
        sets_axes = any(f"set {axis.name}" in self.names("outputs") for axis in vocabulary.axes)
        uses_bins = bool(vocabulary.axes and vocabulary.actions) and not sets_axes
        optional = tuple(
            index
            for index, word in enumerate(vocabulary.controls)
            if word.optional and f"hold {word.name}" in self.names("outputs")
        )
        interface = Interface(vocabulary, tuple(sorted(ids[name] for name in sensors)), uses_bins, optional)
        outputs = interface.names[interface.frame.bias + 1 :]
        if set(self.names("outputs")) != set(outputs):
            raise self.wrong("outputs", f"the outputs of {vocabulary.game}: {json.dumps(outputs)}")
        return interface

    def links(self, interface: Interface, hidden: int) -> tuple[Link, ...]:
        rows = self.entry("links", list, "a list of [from, to, weight]")
        if len(rows) > MAX_LINKS:
            raise InputError(self.file, f"has {len(rows):,} links", f"Use at most {MAX_LINKS:,}.")
        nodes = {interface.name_of(node): node for node in range(interface.frame.first_hidden + hidden)}
        links: dict[tuple[int, int], Link] = {}
        for number, row in enumerate(rows, 1):
            place = f"{self.file}, link {number}"
            link = _read_link(row, nodes, place)
            if link.target <= interface.frame.bias:
                raise InputError(place, "leads into an input", "Lead it to an output or a hidden node.")
            if links.setdefault((link.source, link.target), link) is not link:
                raise InputError(place, "joins the same nodes as an earlier link", "Keep one of the two.")
        return tuple(links.values())


def _read_link(row: object, nodes: dict[str, int], place: str) -> Link:
    match row:
        case [str(source), str(target), int(weight) | float(weight)] if not isinstance(weight, bool):
            for name in (source, target):
                if name.lower() not in nodes:
                    raise InputError(place, f"there is no node {_shown(name)}", suggest(name, nodes))
            if not abs(weight) <= MAX_WEIGHT:
                remedy = f"Give one from {-MAX_WEIGHT:,.0f} to {MAX_WEIGHT:,.0f}."
                raise InputError(place, f"the weight can't be {_shown(weight)}", remedy)
            return Link(nodes[source.lower()], nodes[target.lower()], float(weight))
    raise InputError(place, f"can't be {_shown(row)}", 'Write it as ["from", "to", weight].')
