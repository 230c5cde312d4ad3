"""Short names for the moves of a `choose`, such as `long_jumping`, from what each does that others don't."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import op_of, sensors_in, token, value_of, word_of
from gpagents.simplifier.moves import moves_in
from gpagents.simplifier.naming import with_routines_called

_MOST_WORDS = 3
_PAUSES = (Op.WAIT, Op.WAIT_UNTIL, Op.ACT, Op.ACT_BY)
_LENGTHS = {
    2: ("short", "long"),
    3: ("short", "medium", "long"),
    4: ("shortest", "short", "long", "longest"),
    5: ("shortest", "short", "medium", "long", "longest"),
}


def _first_switches(steps: Sequence[int], op: Op) -> list[int]:
    """The controls that are first switched by `op`, before the last pause. Later switches only tidy up."""
    end = max((at for at, code in enumerate(steps) if op_of(code) in _PAUSES), default=len(steps))
    firsts: dict[int, int] = {}
    for code in steps[:end]:
        if op_of(code) in (Op.START, Op.STOP):
            firsts.setdefault(word_of(code), op_of(code))
    return [control for control, first in firsts.items() if first == op]


def _deeds(steps: Sequence[int], vocabulary: Vocabulary) -> Iterator[str]:
    pressed = _first_switches(steps, Op.START)
    for code in steps:
        op, word = op_of(code), word_of(code)
        if op == Op.START and word in pressed:
            yield vocabulary.controls[word].name
        elif op in (Op.ACT, Op.ACT_BY):
            yield vocabulary.actions[word].name
        elif op == Op.SET_AXIS:
            yield vocabulary.axes[word].name


def _listed(words: Sequence[str]) -> str:
    return "_and_".join(words if len(words) <= _MOST_WORDS else [*words[: _MOST_WORDS - 1], "more"])


def _names(steps: Sequence[int], vocabulary: Vocabulary) -> tuple[str, str]:
    """By what it presses and does, and also by what it lets go of or waits for."""
    deeds = _listed(list(dict.fromkeys(_deeds(steps, vocabulary))))
    released = _listed([vocabulary.controls[control].name for control in _first_switches(steps, Op.STOP)])
    if deeds:
        return deeds, f"{deeds}_without_{released}" if released else deeds
    name = f"without_{released}" if released else "on" if vocabulary.controls else "pause"
    if not released and len(steps) == 2 and op_of(steps[0]) == Op.WAIT_UNTIL and sensors_in(steps):
        return name, f"until_{vocabulary.sensors[word_of(steps[1])].name}"
    return name, name


def _length(steps: Sequence[int]) -> tuple[int, int]:
    """The open-ended waits and the frames for which its first press is held, or else of the whole move."""
    for control in _first_switches(steps, Op.START)[:1]:
        steps, release = steps[steps.index(token(Op.START, control)) :], token(Op.STOP, control)
        steps = steps[: steps.index(release)] if release in steps else steps
    ops = list(map(op_of, steps))
    frames = sum(value_of(code) if op_of(code) == Op.WAIT else op_of(code) in _PAUSES for code in steps)
    return ops.count(Op.WAIT_UNTIL), frames


def _told_apart(name: str, lengths: Sequence[tuple[int, int]]) -> list[str]:
    """By their lengths if those can be compared, and otherwise by number."""
    if len(lengths) == 1:
        return [name]
    order = sorted(set(lengths))
    if len(order) == len(lengths) and len(order) in _LENGTHS and order[0][0] == order[-1][0]:
        return [f"{_LENGTHS[len(order)][order.index(length)]}_{name}" for length in lengths]
    return [f"{name}_{number}" for number in range(1, len(lengths) + 1)]


def move_names(program: Program) -> dict[int, str]:
    """By the token at which each move's steps begin."""
    places = {steps.start: steps for steps in moves_in(program).values()}
    bodies = {at: with_routines_called(program.tokens, steps) for at, steps in places.items()}
    options = {at: _names(steps, program.vocabulary) for at, steps in bodies.items()}
    uses, alike = Counter(short for short, _ in options.values()), defaultdict[str, list[int]](list)
    for at, (short, full) in options.items():
        alike[short if uses[short] == 1 else full].append(at)
    return {
        at: own
        for name, moves in alike.items()
        for at, own in zip(moves, _told_apart(name, [_length(bodies[at]) for at in moves]), strict=True)
    }
