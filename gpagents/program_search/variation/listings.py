"""Operators on BASIC-like programs. Jumps stay on their targets as lines come and go."""

from typing import NamedTuple

from gpagents.games.compiling import allocating, compiled
from gpagents.languages.operators import Field, Op, mask_of
from gpagents.languages.tokens import is_condition, is_number, is_statement, op_of, value_of, with_value
from gpagents.program_search.variation.token_tables import (
    STATEMENT,
    TEST,
    Code,
    TokenTables,
    alone,
    below,
    can_ask,
    can_press,
    chance,
    drawn,
    few,
    joined,
    negated,
    press,
    spliced,
    spot,
    tweaked,
    widened,
)

_GOTO, _CHECK = Op.GOTO.value, Op.CHECK.value
_JUMPS = mask_of(lambda operator: operator.value == Field.LINE)
_REPLACE, _INSERT, _DELETE, _MOVE = 30, 38, 72, 92
"""A draw below 100 picks the last kind of mutation that it reaches. Below them all, a line is tweaked."""


class Listings(NamedTuple):
    tables: TokenTables


@compiled
def is_jump(code: int) -> bool:
    return _JUMPS >> op_of(code) & 1 != 0


@compiled
def moved_target(target: int, line: int, end: int, added: int) -> int:
    """Where a jump must go once `added` lines stand in place of those from `line` up to `end`."""
    return target + added - (end - line) if target >= end and target > line else min(target, line)


@allocating
def _count(listing: Code) -> int:
    lines = 0
    for code in listing:
        lines += is_statement(code)
    return lines


@allocating
def size(language: Listings, listing: Code) -> int:
    return _count(listing)


@allocating
def _start_of(listing: Code, line: int) -> int:
    for at in range(len(listing)):
        if is_statement(listing[at]):
            if line == 0:
                return at
            line -= 1
    return len(listing)


@allocating
def _lines(listing: Code, line: int, end: int) -> Code:
    return listing[_start_of(listing, line) : _start_of(listing, end)]


@allocating
def _with_lines(listing: Code, line: int, end: int, lines: Code) -> Code:
    """With `lines` in place of those from `line` up to `end`. Jumps among `lines` are left as they are."""
    at, added = _start_of(listing, line), _count(lines)
    result = spliced(listing, at, _start_of(listing, end), lines)
    for index in range(len(result)):
        if is_jump(result[index]) and not at <= index < at + len(lines):
            result[index] = with_value(result[index], moved_target(value_of(result[index]), line, end, added))
    return result


@allocating
def tidied(language: Listings, listing: Code) -> Code:
    """With jumps past the end wrapped round, as the linker reads them."""
    result, count = joined(listing, listing[:0]), _count(listing)
    for at in range(len(result)):
        if is_jump(result[at]):
            result[at] = with_value(result[at], value_of(result[at]) % count)
    return result


@allocating
def _question(tables: TokenTables) -> Code:
    test = drawn(tables, TEST)
    return joined(alone(_CHECK), negated(test) if chance(tables, 25) else test)


@allocating
def _line(tables: TokenTables, count: int) -> Code:
    if can_ask(tables) and chance(tables, 25):
        return _question(tables)
    return alone(with_value(_GOTO, below(tables, count))) if chance(tables, 15) else drawn(tables, STATEMENT)


@allocating
def _passage(tables: TokenTables, line: int, count: int) -> Code:
    """A line, or a few that only work together, to stand from `line` on."""
    if chance(tables, 45):
        return _line(tables, count)
    if can_press(tables) and chance(tables, 40):
        body = press(tables)
    else:
        body = drawn(tables, STATEMENT)
        body = joined(body, drawn(tables, STATEMENT)) if chance(tables, 33) else body
    if not can_ask(tables) or chance(tables, 25):
        return body
    if chance(tables, 25):
        body = alone(with_value(_GOTO, line if chance(tables, 50) else below(tables, count)))
    elif _count(body) > 1:
        body = joined(alone(with_value(_GOTO, line + 2 + _count(body))), body)
    return joined(_question(tables), body)


@allocating
def newcomer(language: Listings, max_size: int) -> Code:
    count = 1 + below(language.tables, min(max_size, 14))
    listing = _passage(language.tables, 0, count)
    while _count(listing) < count:
        listing = joined(listing, _passage(language.tables, _count(listing), count))
    return listing


@allocating
def _tweaked_line(tables: TokenTables, line: Code, count: int) -> Code:
    if is_jump(line[len(line) - 1]):
        jump = 1 + below(tables, len(line) - 1) if len(line) > 1 else 0
        return spliced(line, jump, jump + 1, alone(with_value(line[jump], below(tables, count))))
    if len(line) > 1 and is_condition(line[1]) and can_ask(tables) and chance(tables, 35):
        return (
            joined(line[:1], widened(tables, line[1:]))
            if len(line) < 6 and chance(tables, 40)
            else joined(line[:1], _question(tables)[1:])
        )
    at = below(tables, len(line))
    while is_number(line[at]):
        at -= 1
    return tweaked(tables, line, at)


@allocating
def mutated(language: Listings, listing: Code, focus: int) -> Code:
    """With one change of a random kind."""
    tables, count = language.tables, _count(listing)
    line = spot(tables, count, _count(listing[: focus + 1]) - 1)
    kind = below(tables, 100)
    end, old = line + 1, _lines(listing, line, line + 1)
    if kind < _REPLACE:
        new = _tweaked_line(tables, old, count)
    elif kind < _INSERT:
        new = _line(tables, count)
    elif kind < _DELETE:
        line = end = line + below(tables, 2)
        new = _passage(tables, line, count)
    elif kind < _MOVE:
        end = min(line + few(tables), count)
        new = old[:0] if end - line < count else old
    else:
        listing = _with_lines(listing, line, end, old[:0])
        line = end = below(tables, count)
        new = old
    return _with_lines(listing, line, end, new)


@allocating
def crossed(language: Listings, listing: Code, donor: Code) -> Code:
    """With a run of the donor's lines, whose jumps keep their distance."""
    tables, count, donated = language.tables, _count(listing), _count(donor)
    source, line = below(tables, donated), below(tables, count + 1)
    length = 1 + below(tables, 6)
    lines = joined(_lines(donor, source, source + length), donor[:0])
    for at in range(len(lines)):
        if is_jump(lines[at]):
            lines[at] = with_value(lines[at], max(value_of(lines[at]) + line - source, 0))
    return _with_lines(listing, line, min(line + below(tables, length + 1), count), lines)
