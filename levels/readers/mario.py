"""Text levels of the Mario AI Framework and of the Video Game Level Corpus, for the 2D platformer."""

from collections.abc import Iterable, Iterator

import numpy as np

from gpagents.errors import InputError
from gpagents.levels.caveats import Caveat, cells_where
from gpagents.levels.lines import find_mark, read_grid, skip_title
from gpagents.levels.model import EMPTY, Grid, Level, Mask, Origin, Point, translate
from gpagents.levels.readers import Reader, Source

_TILES = {
    "-|12MF": ".",
    "X#DSCUL?@Q!tT<>[]*b": "#",
    "B": "C",
    "%": "-",
    "o": "o",
    "Egkr": "e",
    "y": "y",
    "GKR": "w",
    "Y": "Y",
}
_ALPHABET = "".join(_TILES)
_FORMAT = "Mario AI and VGLC text"
_CORPUS_ALPHABET = "-XS?QE<>[]oBb"
_POLE_HEIGHT = 12
_IS_FLOOR = np.isin(np.arange(256), list(b"#CT-"))

_APPROXIMATIONS = {
    "SCUL?@Q!": "Bricks and question blocks are plain solid tiles: nothing breaks or comes out",
    "12": "Hidden blocks are air",
    "kr": "Koopas are plain walkers, without shells",
    "GKRY": "Winged enemies hop",
    "Egkry": "Walkers turn at edges and patrol near where they start",
}


def _read(source: Source) -> list[Level]:
    rows = [line._replace(text=line.text.strip()) for line in skip_title(source.lines)]
    drawn = read_grid(rows, _ALPHABET, f"A Mario level holds only rows of {_ALPHABET}")
    grid = translate(drawn, _TILES)
    cells = drawn.tobytes()
    notes = {note: sum(map(cells.count, chars.encode())) for chars, note in _APPROXIMATIONS.items()}
    grid[_tops(drawn == ord("*"))] = ord("C")
    grid[_plants(drawn)] = ord("T")
    notes["Plants rise from their pipes on a timer"] = int((grid == ord("T")).sum())
    notes["Cannons fire level shots"] = int((grid == ord("C")).sum())
    lines = ["Read as a Mario level.", *(f"{note} ({count})." for note, count in notes.items() if count)]

    is_guess = source.game != "platformer2d" and not _is_plainly_mario(drawn)
    caveats = [*_format_caveats(drawn)] if is_guess else []
    caveats += _block_caveats(drawn)

    marks = []
    columns = range(grid.shape[1])
    for name, char, given, order in (
        ("start", "M", source.start, columns),
        ("goal", "F", source.goal, columns[::-1]),
    ):
        if not (mark := given or find_mark([rows], char, name)):
            if not (mark := _on_a_floor(grid, order)):
                raise InputError(
                    source.path, f"has no {name} and no floor for one", f"Add `{char}`, or give --{name} X,Y."
                )
            lines.append(f"There is no `{char}`, so the {name} is on the floor at {mark.x},{mark.y}.")
            # The exit is a whole column, so only the start's height can matter.
            if name == "start" and _tops(_IS_FLOOR[grid[:, mark.x]])[1:].sum() > 1:
                condition, remedy = "the start is on a higher floor", "Add `M`, or give --start X,Y."
                caveats.append(Caveat("guessed", name, np.array([mark]), False, True, condition, remedy))
        marks.append(mark)
    start, goal = marks
    if cleared := _clear_flagpole(grid, goal):
        lines.append(f"The flagpole replaces tiles in the exit's column ({cleared}).")
    origin = Origin(
        imported=True, notes=tuple(lines), caveats=tuple(caveats), guessed_format=_FORMAT * is_guess
    )
    return [Level("platformer2d", source.path.stem, (grid,), start, goal, {"finish": "column"}, origin)]


def _has(drawn: Grid, chars: str) -> Mask:
    return np.isin(np.arange(256), list(chars.encode()))[drawn]


def _is_plainly_mario(drawn: Grid) -> bool:
    """Whether it has the framework's exit and its own characters, or the corpus's and no others."""
    used = set(map(chr, np.flatnonzero(np.bincount(drawn.ravel())).tolist()))
    if "F" in used and len(used & set("%|tgkr12@U")) > 1:
        return True
    if {"M", "F", "X"} <= used:
        # Other games draw their platforms with `T`. A pipe stands on something, or hangs from it.
        pipes, air = _has(drawn, "tT"), drawn == ord("-")
        return not (pipes[1:-1] & air[:-2] & air[2:]).any()
    return used <= set(_CORPUS_ALPHABET) and {"X", "E"} <= used and not used.isdisjoint("?Q<")


def _format_caveats(drawn: Grid) -> Iterator[Caveat]:
    remedy = "If it is a Mario level, give --game platformer2d."
    name = "Mario format"
    yield Caveat("guessed", name, None, False, True, "the file is of another game than Mario", remedy)
    # Games agree on air, ground and coins. Any other character may be deadly in this one.
    if len(cells := cells_where(~_has(drawn, "-X#oMF"))):
        yield Caveat("guessed", name, cells, True, False, "the file is a Mario level", remedy)


def _block_caveats(drawn: Grid) -> Iterator[Caveat]:
    if len(cells := cells_where(_has(drawn, "12"))):
        yield Caveat("left out", "hidden blocks", cells, False, True, "a hidden block serves as a step")
        # One appears, and stops the player, only when it is struck from below.
        yield Caveat("left out", "hidden blocks", cells, True, False, "no hidden block stops a jump")
    if len(cells := cells_where(_has(drawn, "S"))):
        yield Caveat("approximated", "bricks", cells, False, True, "bricks can be broken")


def _tops(mask: Mask) -> Mask:
    """The cells of a mask that have none of it right above."""
    tops = mask.copy()
    tops[1:] &= ~mask[:-1]
    return tops


def _plants(drawn: Grid) -> Mask:
    """The top left tile of each `T` pipe. Pipes are two wide, and may stand side by side.

    A pipe one tile wide has no plant. At the level's edge, the framework takes it for half of a wide one.
    """
    pipes = (drawn == ord("t")) | (drawn == ord("T"))
    columns = np.arange(drawn.shape[1], dtype=np.int16)
    last_gap = np.maximum.accumulate(np.where(pipes, -1, columns), axis=1)
    left_halves = (columns - last_gap) % 2 == 1
    wide = np.ones_like(pipes)
    wide[:, 1:-1] = pipes[:, :-2] | pipes[:, 2:]
    plants: Mask = _tops(pipes) & left_halves & wide & (drawn == ord("T"))
    return plants


def _clear_flagpole(grid: Grid, goal: Point) -> int:
    """The framework's pole rises from the exit and replaces tiles, but not enemies. Returns how many."""
    height, width = grid.shape
    if not (0 <= goal.x < width and 0 <= goal.y < height) or _IS_FLOOR[grid[goal.y, goal.x]]:
        return 0  # A bad --goal is left for the game to refuse.
    pole = grid[max(1, goal.y + 1 - _POLE_HEIGHT) : goal.y + 1, goal.x]
    replaced = _IS_FLOOR[pole] | (pole == ord("o"))
    pole[replaced] = EMPTY
    return int(replaced.sum())


def _on_a_floor(grid: Grid, columns: Iterable[int]) -> Point | None:
    """The cell above the lowest run of floor, in the first of `columns` that has one."""
    for x in columns:
        surfaces = np.flatnonzero(_tops(_IS_FLOOR[grid[:, x]]))
        if len(surfaces) and surfaces[-1] > 0:
            return Point(x, int(surfaces[-1]) - 1)
    return None


def _recognises(source: Source) -> bool:
    return source.share_of(_ALPHABET) > 0.8 and source.share_of("-") > 0.1


READER = Reader(_FORMAT, _read, recognises=_recognises, places_marks=True)
