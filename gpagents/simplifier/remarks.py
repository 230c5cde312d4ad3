"""Carrying a program's comments and labels over to its simplified form."""

from collections.abc import Mapping
from dataclasses import replace
from difflib import SequenceMatcher

from gpagents.languages.operators import OPERATORS, Field, Op
from gpagents.languages.program import LabelRow, Labels, Program
from gpagents.languages.tokens import is_statement, op_of, value_of, word_of
from gpagents.simplifier.listings import JUMPS
from gpagents.simplifier.naming import subroutine_names, unused_name, words_in_use

_LONG = 1000
"""Past this many tokens, the most common ones can't anchor a match, which keeps matching quick."""


def _places(before: Program, after: Program) -> dict[int, int]:
    """Where each token that survived stands now. Its number may have changed."""
    old, new = (
        [(op_of(code), word_of(code) * (OPERATORS[op_of(code)].word != Field.TIMES)) for code in one.tokens]
        for one in (before, after)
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
    for name, place in where.values():
        if place is not None:
            found.setdefault(place, []).append(name)
    return found


def _labels(before: Program, after: Program, places: Mapping[int, int]) -> Labels | None:
    starts, names = _starts(after), _given_labels(before, after, places)
    taken = words_in_use(after.vocabulary) | {name.lower() for some in names.values() for name in some}
    for line, wanted in subroutine_names(after).items():
        if starts[line] not in names:
            names[starts[line]] = [name := unused_name(wanted, taken)]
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


def with_remarks(before: Program, after: Program) -> Program:
    """`after` with the comments and labels of `before` on what survived, and a label on each routine."""
    places = _places(before, after) if before.comments or before.labels else {}
    places[len(before.tokens)] = len(after.tokens)
    comments = {places[at]: texts for at, texts in before.comments.items() if at in places}
    has_labels = after.language == "basic" and (before.labels or Op.GOSUB in map(op_of, after.tokens))
    return replace(after, comments=comments, labels=_labels(before, after, places) if has_labels else None)
