"""Playing on a copy of the game: `save`, step as far as needed, and `restore`.

The copy is the game itself with a record of how to undo it, so imagining costs only what it changes.
"""

from gpagents.games.compiling import compiled
from gpagents.games.marks import undo_marks
from gpagents.games.state import World, scramble


@compiled
def is_imagining(w: World) -> bool:
    return w.marks.past.depth > 0


@compiled
def save(w: World) -> None:
    """Begin to imagine. It may be nested `marks.MAX_SAVES` deep, and each needs its `restore`."""
    s, past, state, saved = w.s, w.marks.past, w.marks.state, w.marks.saved_states
    first = past.depth * len(state)
    for word in range(len(state)):
        saved[first + word] = state[word]
    past.log_lengths[past.depth], past.undo_lengths[past.depth] = w.marks.log[0], past.undo_length
    if past.depth == 0:
        # These dice follow from the frame alone, so they say nothing of the episode's own.
        s.imagined_from, s.imagined_dice = s.frame + 1, scramble(s.frame + 1) << 21 | 1
    past.depth += 1


@compiled
def restore(w: World) -> None:
    """Go back to the last `save`, leaving no trace in the game."""
    state, saved = w.marks.state, w.marks.saved_states
    undo_marks(w.marks)
    first = w.marks.past.depth * len(state)
    for word in range(len(state)):
        state[word] = saved[first + word]


@compiled
def count_frame(w: World) -> None:
    """Charge one imagined frame to the episode, and so to every budget."""
    w.marks.past.frames += 1
