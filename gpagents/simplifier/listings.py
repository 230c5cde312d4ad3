"""Editing the lines of a BASIC-like program, while its jumps stay on their targets."""

from collections.abc import Mapping, Sequence

from gpagents.languages.operators import Op
from gpagents.languages.tokens import op_of, token, value_of

Line = tuple[int, ...]
Splices = Mapping[int, tuple[int, Sequence[Line]]]
"""By the index of a line: how many lines go from there on, and what stands in their place."""

JUMPS = (Op.GOTO, Op.GOSUB, Op.MOVE)
LOOP_ENDS: Mapping[int, int] = {Op.WHILE_LINE: Op.WEND, Op.REPEAT_LINE: Op.NEXT}


def spliced(lines: Sequence[Line], splices: Splices) -> tuple[int, ...]:
    """The edited program. Jumps, new ones too, give old indices, and one to a lost line goes to its place."""
    edited: list[Line] = []
    places: list[int] = []
    while (at := len(places)) < len(lines):
        length, run = splices.get(at, (1, lines[at : at + 1]))
        places += [len(edited)] * length
        edited += run
    return tuple(
        token(op_of(code), value=places[value_of(code) % len(lines)] % len(edited))
        if op_of(code) in JUMPS
        else code
        for line in edited
        for code in line
    )


def loop_ends(lines: Sequence[Line]) -> dict[int, int]:
    """For each line that opens a loop, the line that ends it."""
    ends, opened = {}, []
    for at, line in enumerate(lines):
        if op_of(line[0]) in LOOP_ENDS:
            opened.append(at)
        elif op_of(line[0]) in LOOP_ENDS.values():
            ends[opened.pop()] = at
    return ends


def reachable(lines: Sequence[Line]) -> set[int]:
    """The lines that some way leads to. A loop's two ends stay or go together."""
    ends = loop_ends(lines)
    partners = ends | {end: start for start, end in ends.items()}
    found, pending = set(), [0]
    while pending:
        if (at := pending.pop() % len(lines)) not in found:
            found.add(at)
            op = op_of(lines[at][0])
            pending += [value_of(code) for code in lines[at] if op_of(code) in JUMPS]
            pending += [at + 2] * (op == Op.CHECK)
            pending += [at + 1] * (op not in (Op.GOTO, Op.END, Op.RETURN))
            pending += [partners[at]] if at in partners else []
    return found
