"""The sensors `x`, `y` and `z`, which every game with a goal gets without declaring them."""

from collections.abc import Iterable
from dataclasses import replace

from gpagents.games.vocabulary import Vocabulary, Word

POSITION = "position"
_DESCRIPTIONS = {
    "x": "The player's column, in cells from the level's left edge.",
    "y": "The player's row, in cells from the top edge of the level's grid.",
    "z": "The player's layer or map, counted from the level's first grid.",
}
_USUAL_REACH = 128


def with_position(vocabulary: Vocabulary, axes: str, settings: Iterable[str]) -> Vocabulary:
    """With a last sensor for each of `axes`, unless the game has a use of its own for one of their names."""
    words = (*vocabulary.sensors, *vocabulary.actions, *vocabulary.axes)
    # A setting that is named after a group would switch it on.
    taken = {*settings, *(word.group for word in words)} & {POSITION} | {word.name for word in words}
    if not taken.isdisjoint([*axes, POSITION]):
        return vocabulary
    added = tuple(Word(_DESCRIPTIONS[axis], 0, _USUAL_REACH, group=POSITION, name=axis) for axis in axes)
    return replace(vocabulary, sensors=vocabulary.sensors + added, position=axes)
