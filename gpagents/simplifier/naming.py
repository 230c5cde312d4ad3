"""Names for a simplified program's routines and variables, made from what they do and the game's words."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count, islice, takewhile

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import OPERATORS, Field, Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import (
    is_statement,
    op_of,
    reads_sensor,
    split_trees,
    subtree_end,
    token,
    value_of,
    word_of,
)
from gpagents.languages.words import (
    ARITHMETIC,
    HEADERS,
    PREFIXES,
    RESERVED,
    STRUCTURE,
    condition_words,
    instruction_words,
)

_MOST_DEEDS = 3
_MOST_STEPS = 200
"""A name is made from no more of a routine than this."""
_TIMES = {1: "", 2: "_twice"}


def words_in_use(vocabulary: Vocabulary) -> set[str]:
    declared = (word.name for word in (*vocabulary.controls, *vocabulary.axes))
    own = chain(RESERVED, HEADERS, ARITHMETIC, *STRUCTURE.values())
    return {*own, *declared, *instruction_words(vocabulary), *condition_words(vocabulary)}


def unused_name(wanted: str, taken: Collection[str]) -> str:
    return next(name for name in chain([wanted], (f"{wanted}_v{n}" for n in count(2))) if name not in taken)


def _deeds(steps: Sequence[int], vocabulary: Vocabulary) -> Iterator[str]:
    for code in steps:
        op, word = op_of(code), word_of(code)
        if op in (Op.ACT, Op.ACT_BY):
            yield vocabulary.actions[word].name
        elif op in (Op.START, Op.STOP):
            name = vocabulary.controls[word].name
            uses = [op_of(one) for one in steps if one in (token(Op.START, word), token(Op.STOP, word))]
            if op == uses[0] == Op.START:
                yield f"tap_{name}" if uses[-1] == Op.STOP else f"hold_{name}"
            elif op == uses[0]:
                yield f"press_{name}_again" if uses[-1] == Op.START else f"release_{name}"
        elif op == Op.SET_AXIS:
            yield f"set_{vocabulary.axes[word].name}"


def routine_name(steps: Sequence[int], vocabulary: Vocabulary) -> str:
    """Such as `turn_left_and_move_forward`, or `tap_jumping` for a control that is held and let go."""
    deeds = list(_deeds(steps, vocabulary))
    kinds = list(dict.fromkeys(deeds))
    if len(kinds) == 1:
        times = len(deeds)
        name = kinds[0] + _TIMES.get(times, f"_{times}_times")
        return f"do_{name}" if name in words_in_use(vocabulary) else name
    if len(steps) == 2 and (op_of(steps[0]), op_of(steps[1])) == (Op.WAIT_UNTIL, Op.SENSOR):
        return f"until_{vocabulary.sensors[word_of(steps[1])].name}"
    if not kinds:
        return "pause" if Op.WAIT in map(op_of, steps) or Op.WAIT_UNTIL in map(op_of, steps) else "take_note"
    return "_and_".join(kinds if len(kinds) <= _MOST_DEEDS else [*kinds[: _MOST_DEEDS - 1], "more"])


def _variable_name(tokens: Sequence[int], variable: int, vocabulary: Vocabulary) -> str:
    """`last_gap_dy` for a reading that is kept, `total_gap_dy` for one that is added up, and so on."""
    setting, own = token(Op.SET, variable), token(Op.VARIABLE, variable)
    values = [tokens[at + 1 : subtree_end(tokens, at)] for at, code in enumerate(tokens) if code == setting]
    read = dict.fromkeys(vocabulary.sensors[word_of(one)].name for one in chain(*values) if reads_sensor(one))
    grows = [op_of(value[0]) for value in values if own in value]
    if not read:
        return "counter" if grows else "mode"
    kinds: dict[int, str] = {Op.MIN: "least", Op.MAX: "greatest"}
    kind = kinds.get(grows[0], "running") if grows else "last"
    return f"{kind}_{'_and_'.join(list(read)[:2])}"


def subroutine_names(program: Program) -> dict[int, str]:
    """For each line of a BASIC-like program that a `gosub` leads to, a name that may be taken already."""
    lines = split_trees(program.tokens)
    starts = sorted({value_of(code) for code in program.tokens if op_of(code) == Op.GOSUB})
    bodies = (takewhile(lambda line: op_of(line[0]) != Op.RETURN, lines[start:]) for start in starts)
    return {
        start: routine_name(list(islice(chain(*body), _MOST_STEPS)), program.vocabulary)
        for start, body in zip(starts, bodies, strict=True)
    }


def with_routines_called(tokens: Sequence[int], places: range) -> list[int]:
    """The tokens at these places, with those of each routine that they call in place of the call."""
    defined = {word_of(code): at for at, code in enumerate(tokens) if op_of(code) == Op.DEFINE}
    lines = [at for at, code in enumerate(tokens) if is_statement(code)]

    def steps(codes: Iterable[int]) -> Iterator[int]:
        for code in codes:
            if op_of(code) == Op.CALL:
                yield from steps(tokens[(at := defined[word_of(code)]) : subtree_end(tokens, at)])
                continue
            yield code
            if op_of(code) == Op.GOSUB:
                yield from takewhile(lambda one: op_of(one) != Op.RETURN, tokens[lines[value_of(code)] :])

    return list(islice(steps(tokens[places.start : places.stop]), _MOST_STEPS))


def named(program: Program) -> Program:
    """With a name for each variable and Lisp-like routine, numbered as the parser would. Given names stay."""
    tokens, vocabulary = program.tokens, program.vocabulary
    given = {key: name for key, name in program.names.items() if name != f"{PREFIXES[key[0]]}{key[1]}"}
    taken = words_in_use(vocabulary) | set(given.values())
    numbers: dict[Field, dict[int, int]] = {field: {} for field in PREFIXES}
    names = {}
    for at, code in enumerate(tokens):
        field, old = OPERATORS[op_of(code)].word, word_of(code)
        if op_of(code) in (Op.SET, Op.DEFINE) and old not in numbers[field]:
            wanted = (
                _variable_name(tokens, old, vocabulary)
                if field == Field.VARIABLE
                else routine_name(
                    with_routines_called(tokens, range(at, subtree_end(tokens, at))), vocabulary
                )
            )
            numbers[field][old] = new = len(numbers[field])
            names[field, new] = given.get((field, old)) or unused_name(wanted, taken)
            taken.add(names[field, new])

    def renumbered(code: int) -> int:
        known = numbers.get(OPERATORS[op_of(code)].word)
        return token(op_of(code), known[word_of(code)], value_of(code)) if known else code

    return replace(program, tokens=tuple(map(renumbered, tokens)), names=names)
