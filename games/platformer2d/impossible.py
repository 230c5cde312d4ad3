"""Sound reasons why nobody can win, from the start or from a state. Each grants more than the rules do."""

from functools import cache

import numpy as np

from gpagents.games.platformer2d.arcs import flying_arcs
from gpagents.games.platformer2d.ascent import Ascent, top_speed
from gpagents.games.platformer2d.distances import UNREACHABLE, search_back
from gpagents.games.platformer2d.layout import ALL_KEYS, KEYS, Layout
from gpagents.games.platformer2d.rules import reset
from gpagents.games.platformer2d.terrain import Tiles, has
from gpagents.games.platformer2d.world import COIN, COIN_TAKEN, GOAL, KEY, TELEPORT, State, World
from gpagents.games.records import record
from gpagents.games.shared.platforming import TILE
from gpagents.levels.model import Level, Mask


def _tiles(w: World) -> Tiles:
    return w.tiles.reshape(-1, w.rules.width)


def _coin_at(w: World, cell: int) -> str:
    y, x = divmod(int(cell - w.rules.origin), int(w.rules.width))
    return f"the coin at {x},{y}"


class _Reach:
    """Where a body that flies, and breaks every block, can get to from the start with a set of keys."""

    def __init__(self, w: World, tiny: bool = False) -> None:
        self.layout = Layout(_tiles(w), w.labels, w.rules, tiny)
        self.places = cache(self._flood)

    def _flood(self, keys: int) -> Mask:
        # With every link turned round, the search backwards from the start goes where the player can.
        graph = self.layout.graph({keys: self.layout.flying(keys)}, reverse=True)
        _, steps = search_back(np.array([self.layout.start], np.intp), flying_arcs(), *graph)
        return steps > UNREACHABLE

    def gets_to(self, cells: Mask, keys: int) -> bool:
        return bool(self.places(keys)[self.layout.touching(cells)].any())

    def gets_key(self, key: int, keys: int) -> bool:
        return self.gets_to(self.layout.coloured(KEY, key), keys)

    def keys_to_be_had(self) -> int:
        keys = 0
        for _ in KEYS:
            keys |= sum(key for key in KEYS if self.gets_key(key, keys))
        return keys


def _locked_out(reach: _Reach, name: str, target: Mask, keys: int) -> str:
    """Why the doors between the player and its target stay shut."""
    needed = ALL_KEYS & ~keys
    for key in KEYS:
        if reach.gets_to(target, keys | needed & ~key):
            needed &= ~key
    missing = [key for key in KEYS if needed & key]
    for key in missing:
        behind = f"{name} lies behind a {KEYS[key]} door"
        if not reach.layout.coloured(KEY, key).any():
            return f"{behind}, and there is no {KEYS[key]} key"
        if not reach.gets_key(key, ALL_KEYS):
            return f"{behind}, and the player can't get to the {KEYS[key]} key"
        if not reach.gets_key(key, ALL_KEYS & ~key):
            return f"the {KEYS[key]} key lies behind its own door"
    colour = KEYS[missing[0]]
    return f"{name} lies behind a {colour} door, and the {colour} key behind another that stays locked"


def _cut_off(w: World) -> str | None:
    reach, tiles = _Reach(w), _tiles(w)
    keys, name, target = reach.keys_to_be_had(), "the goal", has(tiles, GOAL)
    if w.rules.coins_to_win:
        coins = np.flatnonzero(has(tiles, COIN))
        # The first that is out of reach, if any is.
        coin = coins[reach.places(keys)[reach.layout.around(coins)].any(1).argmin()]
        name, target.flat[coin] = _coin_at(w, coin), True
    if reach.gets_to(target, keys):
        return None
    if reach.gets_to(target, ALL_KEYS):
        return _locked_out(reach, name, target, keys)
    sizes = {"tall": 2 * w.rules.half_height / TILE, "wide": 2 * w.rules.half_width / TILE}
    build = " and ".join(f"{size:.3g} tiles {word}" for word, size in sizes.items() if size > 1)
    if build and _Reach(w, tiny=True).gets_to(target, ALL_KEYS):
        return f"the player, {build}, fits through no way to {name}"
    return f"{name} is walled off from the start"


def _too_far(w: World) -> str | None:
    """Only the way sideways counts, and a teleport might lead to any other."""
    rules, name, start, target = w.rules, "the goal", int(w.rules.start_x), int(w.rules.goal_x)

    def cells_and_middles(kind: int) -> tuple[list[int], list[int]]:
        cells = np.flatnonzero(w.tiles & kind) if rules.has_mechanics else np.zeros(0, np.intp)
        return cells.tolist(), (cells % rules.width * TILE - TILE // 2).tolist()

    if rules.coins_to_win:
        cell, target = max(zip(*cells_and_middles(COIN), strict=True), key=lambda coin: abs(coin[1] - start))
        name = _coin_at(w, cell)
    reach = max(TILE, TILE // 2 + int(rules.half_width))
    across = abs(target - start) - reach
    if teleports := cells_and_middles(TELEPORT)[1]:
        to_and_from = sum(min(abs(x - end) for x in teleports) for end in (start, target))
        across = min(across, to_and_from - 3 * reach)
    # A block may push a player whom a platform carries.
    if across > rules.time_limit * (top_speed(rules) + rules.platform_speed * (1 + int(rules.has_blocks))):
        return f"{name} is too far away to reach in {rules.time_limit} frames"
    return None


def why_lost(level: Level, w: World) -> str | None:
    tiles = _tiles(w)
    if w.rules.coins_to_win:
        targets = has(tiles, COIN) & (w.marks.values[: tiles.size].reshape(tiles.shape) & COIN_TAKEN == 0)
    else:
        targets = has(tiles, GOAL)
    ascent, name = Ascent(w, targets), "the goal"
    missed = targets & ~ascent.touched()
    if not missed.any() or not (w.rules.coins_to_win or (missed == targets).all()):
        return None
    if w.rules.coins_to_win:
        name = _coin_at(w, coin := int(missed.argmax()))
        missed.flat[coin + 1 :] = False
    if ascent.touched(minds_height=False)[missed].any():
        return f"no jump rises high enough to get to {name}"
    if ascent.touched(minds_hazards=False, minds_height=False)[missed].any():
        return f"hazards seal {name} off"
    if ascent.touched(minds_hazards=False, minds_height=False, keys=ALL_KEYS)[missed].any():
        return f"{name} lies behind a door whose key is out of reach"
    return f"{name} is walled off"


def why_impossible(level: Level, w: World) -> str | None:
    reason = (_cut_off(w) if w.rules.walled_off else None) or _too_far(w)
    # On an imported map, the height of a jump and the outline of a hazard are only assumed.
    if reason or level.origin.imported:
        return reason
    reset(at_start := w._replace(s=record(State)))
    return why_lost(level, at_start)
