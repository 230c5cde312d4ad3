"""A set of moves, described by what is held and for how long, and the program that chooses among them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from gpagents.evolution.state import Count, Whole
from gpagents.languages.operators import CHOICES, Op
from gpagents.languages.program import Language, Program
from gpagents.languages.tokens import op_of, split_trees, subtree_end, token, value_of, word_of

STEPS_PER_FRAME = 16
"""Enough to end one move and begin the next within a frame."""
_USES_FOR_A_ROUTINE = 4
"""A Lisp-like routine for a `wait_until` costs as many nodes as it saves in so many uses."""
_PAUSES = frozenset({Op.ACT, Op.WAIT, Op.WAIT_UNTIL})

Phrase = tuple[Whole, ...]


class Phase(NamedTuple):
    held: Count
    """A bit for each control."""
    pause: Phrase
    """The statement during which they are held: an action, a `wait` or a `wait_until`."""


Move = tuple[Phase, ...]


class Repertoire(NamedTuple):
    moves: tuple[Move, ...]
    late_frames: Count = 0

    @property
    def resting(self) -> int:
        """The controls that are held between moves: those that most moves begin and end with."""
        ends = [phase.held for move in self.moves for phase in (move[0], move[-1])]
        bits = (1 << bit for bit in range(max(ends).bit_length()))
        return sum(bit for bit in bits if sum(map(bit.__and__, ends)) > bit * len(self.moves))


def _presses(before: int, after: int) -> Iterator[Phrase]:
    for op, bits in ((Op.STOP, before & ~after), (Op.START, after & ~before)):
        yield from ((token(op, bit),) for bit in range(bits.bit_length()) if bits >> bit & 1)


@lru_cache(8192)
def _statements(move: Move, resting: int) -> tuple[Phrase, ...]:
    statements, held = list[Phrase](), resting
    for phase in move:
        statements += [*_presses(held, phase.held), phase.pause]
        held = phase.held
    return (*statements, *_presses(held, resting))


def _in_order(statements: Sequence[Phrase]) -> Phrase:
    head = (token(Op.SEQUENCE, value=len(statements)),) if len(statements) > 1 else ()
    return (*head, *chain.from_iterable(statements))


def tokens_of(repertoire: Repertoire, language: Language) -> tuple[int, ...]:
    """Each move writes only how it departs from the resting controls."""
    (moves, late_frames), resting = repertoire, repertoire.resting
    opening, bodies = list(_presses(0, resting)), [_statements(move, resting) for move in moves]
    if language == "basic":
        firsts = list(accumulate((len(body) + 1 for body in bodies), initial=len(opening) + 2))[:-1]
        choice = (
            token(Op.CHOOSE_LINE, late_frames, len(moves)),
            *(token(Op.MOVE, value=at) for at in firsts),
        )
        routines = chain.from_iterable((*body, (token(Op.RETURN),)) for body in bodies)
        return tuple(chain(*opening, choice, (token(Op.GOTO, value=len(opening)),), *routines))
    waits = [one for body in bodies for one in body if len(one) > 1]
    usual, routine = max(waits, key=waits.count, default=()), tuple[int, ...]()
    if waits.count(usual) > _USES_FOR_A_ROUTINE:
        routine, call = (token(Op.DEFINE, 0, 1), *usual), (token(Op.CALL, 0),)
        bodies = [tuple(call if one == usual else one for one in body) for body in bodies]
    choice = (token(Op.CHOOSE, late_frames, len(moves)), *chain.from_iterable(map(_in_order, bodies)))
    return (*routine, *_in_order([*opening, choice]))


def _written_out(tokens: Sequence[int], routines: dict[int, Sequence[int]]) -> Iterator[Phrase]:
    at = 0
    while at < len(tokens):
        op, end = op_of(tokens[at]), subtree_end(tokens, at)
        if op == Op.CALL:
            yield from _written_out(routines[word_of(tokens[at])], routines)
        elif op != Op.SEQUENCE:
            yield tuple(tokens[at:end])
        at = at + 1 if op == Op.SEQUENCE else end


def _phases(statements: Iterator[Phrase], held: int) -> tuple[Move, int]:
    """Up to the first statement that no move has. Also what is held after them."""
    phases = []
    for statement in statements:
        op, bit = op_of(statement[0]), 1 << word_of(statement[0]) % 32
        if op in (Op.START, Op.STOP):
            held = held | bit if op == Op.START else held & ~bit
        elif op in _PAUSES:
            phases.append(Phase(held, statement))
        else:
            break
    return tuple(phases), held


def repertoire_in(program: Program) -> Repertoire | None:
    """The moves of a program's first `choose`, as nearly as phases can say them."""
    tokens = program.tokens
    at = next((at for at, code in enumerate(tokens) if op_of(code) in CHOICES), None)
    if at is None:
        return None
    trees = split_trees(tokens)
    routines: dict[int, Sequence[int]] = {
        word_of(one[0]): one[1:] for one in trees if op_of(one[0]) == Op.DEFINE
    }
    main = [code for tree in trees if op_of(tree[0]) != Op.DEFINE for code in tree]
    _, resting = _phases(_written_out(main, routines), 0)
    bodies = (
        iter(trees[value_of(move[0]) % len(trees) :])
        if program.language == "basic"
        else _written_out(move, routines)
        for move in split_trees(tokens[at + 1 : subtree_end(tokens, at)])
    )
    moves = tuple(filter(None, (_phases(body, resting)[0] for body in bodies)))
    return Repertoire(moves, program.late_frames) if moves else None
