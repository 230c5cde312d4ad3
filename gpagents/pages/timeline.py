"""What the page's player needs of any replay, whatever is drawn: its moments and their controls."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gpagents.engine.episode import Episode
from gpagents.engine.runner import NO_TRAIL, Trail
from gpagents.games.state import NO_ACTION


def deltas(numbers: ArrayLike) -> list[int]:
    """Whole numbers as the steps between them, which take fewer digits. `sums` in player.js undoes it."""
    steps: list[int] = np.diff(np.rint(np.asarray(numbers)).astype(np.int64), prepend=0).tolist()
    return steps


def present_moment(episode: Episode) -> Trail:
    """One row of a trail for the episode as it stands, to go before those that `record` returns."""
    s, moment = episode.world.s, np.zeros(1, NO_TRAIL.dtype)
    moment["x"], moment["y"], moment["z"], moment["held"], moment["action"] = s.x, s.y, s.z, s.held, NO_ACTION
    return moment


def timeline(
    episode: Episode, frames: Sequence[int], moments: Trail, cut: int | None = None
) -> dict[str, Any]:
    """`moments` has a row for each of `frames`, and the episode stands at the last.

    After the moment `cut`, a long stretch is left out, which playing skips.
    """
    words = episode.game.vocabulary
    choices, chosen = np.unique(moments[["held", "action"]], return_inverse=True)
    pressed = [
        [word.name for bit, word in enumerate(words.controls) if held >> bit & 1]
        + ([] if action == NO_ACTION else [words.actions[action].name])
        for held, action in choices.tolist()
    ]
    used = {name for names in pressed for name in names}
    return {
        "rate": episode.game.frame_rate,
        "frames": deltas(frames),
        "cut": None if cut is None else (frames[cut], frames[cut + 1]),
        "buttons": [word.name for word in (*words.controls, *words.actions) if word.name in used],
        "pressed": pressed,
        "presses": chosen.ravel().tolist(),
        "ending": episode.outcome.name.lower() if episode.over else "",
    }
