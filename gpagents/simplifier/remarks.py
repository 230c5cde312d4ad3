"""Carrying a program's comments and labels over to its simplified form."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import product

from gpagents.languages.operators import OPERATORS, Field, Op
from gpagents.languages.program import LabelRow, Labels, Program
from gpagents.languages.tokens import arity_of, is_statement, nodes_of, op_of, value_of, word_of
from gpagents.simplifier.listings import JUMPS
from gpagents.simplifier.move_names import move_names
from gpagents.simplifier.moves import moves_in
from gpagents.simplifier.naming import subroutine_names, unused_name, words_in_use

_LONG = 1000
"""Past this many tokens, the most common ones can't anchor a match, which keeps matching quick."""
_MOST_PAIRS = 4096
"""Of moves that are compared with one another."""


def _origins(before: Program, after: Program) -> list[dict[int, int]]:
    """For the tokens of each program's moves: which move of `before` they are part of, or stem from.

    Moves are much alike, so without this a remark would slide to the next move when one is cut.
    """
    old, new = moves_in(before), moves_in(after)
    if len(old) * len(new) > _MOST_PAIRS:
        return [{}, {}]

    def likeness(pair: tuple[int, int]) -> tuple[float, int]:
        first = [before.tokens[at] for at in old[pair[0]]]
        second = [after.tokens[at] for at in new[pair[1]]]
        waits = [sum(value_of(code) for code in one if op_of(code) == Op.WAIT) for one in (first, second)]
        ratio = SequenceMatcher(None, list(map(_kind, first)), list(map(_kind, second))).ratio()
        return ratio, -abs(waits[0] - waits[1])

    sources: dict[int, int] = {}
    for source, move in sorted(product(old, new), key=likeness, reverse=True):
        if move not in sources and source not in sources.values():
            sources[move] = source
    return [
        {at: move for move, steps in old.items() for at in (move, *steps)},
        {at: sources.get(move, -1) for move, steps in new.items() for at in (move, *steps)},
    ]


def _kind(code: int) -> tuple[int, int]:
    return op_of(code), word_of(code) * (OPERATORS[op_of(code)].word != Field.TIMES)


def _places(before: Program, after: Program) -> dict[int, int]:
    """Where each token that survived stands now. Its number may have changed."""
    old, new = (
        [(_kind(code), origins.get(at)) for at, code in enumerate(one.tokens)]
        for one, origins in zip((before, after), _origins(before, after), strict=True)
    )
    blocks = SequenceMatcher(None, old, new, autojunk=len(old) > _LONG).get_matching_blocks()
    return {first + step: second + step for first, second, size in blocks for step in range(size)}


def _starts(program: Program) -> list[int]:
    return [at for at, code in enumerate(program.tokens) if is_statement(code)]


def _given_labels(before: Program, after: Program, places: Mapping[int, int]) -> dict[int, list[str]]:
    """The user's labels, by the index of a token. Each follows the jumps to it, or else its line."""
    if not (labels := before.labels):
        return {}
    starts, where = _starts(after), dict[str, tuple[str, int | None]]()
    rows = [*labels.beside.items(), *((at, row.text) for at, above in labels.above.items() for row in above)]
    for at, text in rows:
        where |= {word[:-1].lower(): (word[:-1], places.get(at)) for word in text.split() if word[-1] == ":"}
    for at, name in labels.jumps.items():
        if at in places and name.lower() in where:
            where[name.lower()] = name, starts[value_of(after.tokens[places[at]])]
    found: dict[int, list[str]] = {}
    made_up = set(move_names(before).values())
    for name, place in where.values():
        if place is not None and name not in made_up:
            found.setdefault(place, []).append(name)
    return found


def _labels(before: Program, after: Program, places: Mapping[int, int]) -> Labels | None:
    starts, names = _starts(after), _given_labels(before, after, places)
    taken = {name.lower() for some in names.values() for name in some}
    routines = {starts[line]: name for line, name in subroutine_names(after).items()}
    # A label can't clash with a word, and `left` is the best name for a move to the left.
    for wanted, words in ((move_names(after), set[str]()), (routines, words_in_use(after.vocabulary))):
        for at in sorted(wanted.keys() - names.keys()):
            names[at] = [name := unused_name(wanted[at], taken | words)]
            taken.add(name)
    if not names:
        return None
    targets = {at: value_of(code) for at, code in enumerate(after.tokens) if op_of(code) in JUMPS}
    jumps = {at: names[starts[line]][0] for at, line in targets.items() if starts[line] in names}
    is_numbered = not before.labels or any(text[0].isdigit() for text in before.labels.beside.values())
    numbered = (
        range(len(starts)) if is_numbered else {line for at, line in targets.items() if at not in jumps}
    )
    above = {at: [LabelRow(f"{name}:", 0, False) for name in some] for at, some in names.items()}
    return Labels({starts[line]: str(line) for line in numbered}, above, jumps)


def _move_comments(program: Program) -> dict[int, tuple[str, ...]]:
    """A name above each Lisp-like move, except those of a single word, which is their name."""
    names = move_names(program) if program.language == "lisp" else {}
    return {
        at: (name.replace("_", " "), "")
        for at, name in names.items()
        if nodes_of(program.tokens[at], program.vocabulary.takes_argument) + arity_of(program.tokens[at]) > 1
    }


def with_remarks(before: Program, after: Program) -> Program:
    """`after` with the comments and labels of `before` on what survived, and names on routines and moves.

    A name that was made up for a move is made up afresh, since the move may have changed.
    """
    places = _places(before, after) if before.comments or before.labels else {}
    places[len(before.tokens)] = len(after.tokens)
    made_up = _move_comments(before)
    comments = _move_comments(after) | {
        places[at]: texts
        for at, texts in before.comments.items()
        if at in places and texts != made_up.get(at)
    }
    has_calls = not {Op.GOSUB, Op.MOVE}.isdisjoint(map(op_of, after.tokens))
    has_labels = after.language == "basic" and (before.labels or has_calls)
    return replace(after, comments=comments, labels=_labels(before, after, places) if has_labels else None)


def with_named_moves(program: Program) -> Program:
    """With a name on each move that has none, and otherwise the same."""
    if program.language == "lisp":
        return replace(program, comments={**_move_comments(program), **program.comments})
    jumps = program.labels.jumps if program.labels else {}
    lacks_names = any(jumps.get(at, "0").isdigit() for at in moves_in(program))
    return with_remarks(program, program) if lacks_names else program
