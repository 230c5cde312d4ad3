"""The moves of a program's `choose`: where they stand, and the program without one."""

from collections.abc import Sequence
from dataclasses import replace

from gpagents.languages.operators import CHOICES, Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import (
    arity_of,
    is_statement,
    op_of,
    parent_of,
    subtree_end,
    token,
    value_of,
)
from gpagents.simplifier.forms import sound
from gpagents.simplifier.unused import recounted, without_dead_code

_RETURN = token(Op.RETURN)


def moves_in(program: Program) -> dict[int, range]:
    """For the first token of each move, the indices of its steps: its subtree, or its lines to a `return`."""
    tokens, moves = program.tokens, {}
    starts = [at for at, code in enumerate(tokens) if is_statement(code)]
    for choose in (at for at in starts if op_of(tokens[at]) in CHOICES):
        at = choose + 1
        for _ in range(arity_of(tokens[choose])):
            steps = range(at, end := subtree_end(tokens, at))
            if program.language == "basic":
                rest = range(starts[value_of(tokens[at]) % len(starts)], len(tokens))
                steps = rest[: next((n for n, one in enumerate(rest, 1) if tokens[one] == _RETURN), None)]
            moves[at], at = steps, end
    return dict(sorted(moves.items()))


def without_move(program: Program, at: int) -> list[Sequence[int]]:
    """A move that is alone loses its `choose` instead. Like any edit, that must be checked by playing."""
    tokens, end = program.tokens, subtree_end(program.tokens, at)
    choose = parent_of(tokens, at)
    if (count := arity_of(tokens[choose])) > 1:
        rest = (recounted(tokens[choose], count - 1), *tokens[choose + 1 : at])
    else:
        rest = tokens[at:end] if program.language == "lisp" else (token(Op.GOSUB, 0, value_of(tokens[at])),)
    edited = replace(program, tokens=(*tokens[:choose], *rest, *tokens[end:]))
    return sound([without_dead_code(edited)], program.vocabulary)
