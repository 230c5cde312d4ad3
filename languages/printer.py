"""Writing a program in standard form, which parses back to an equal program."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import Op, Type
from gpagents.languages.program import LabelRow, Names, Program
from gpagents.languages.scope import readable_names
from gpagents.languages.tokens import arity_of, is_number, op_of, operand_types, split_trees, value_of
from gpagents.languages.words import COMMENT_MARKS, HEADERS, spell

_WIDTH = 80
_NARROWEST = 24
_REMARK_COLUMN = 48
_SCRIPT_STEPS = 3
"""A sequence of more steps than this that doesn't fit one line gets a line for each move."""
_PRESSES = (Op.START, Op.STOP)
_MOVE_PARTS = (*_PRESSES, Op.WAIT, Op.WAIT_UNTIL, Op.ACT)
"""A move is some presses, and then the wait or the action that follows them."""


_TIGHTEST = 4
_BINDINGS: dict[int, int] = {Op.OR: 0, Op.AND: 0, Op.ADD: 2, Op.SUBTRACT: 2, Op.MULTIPLY: 3, Op.DIVIDE: 3}
_BINDINGS |= dict.fromkeys((Op.NOT, Op.THRESHOLD, Op.COMPARE, Op.RELATION), 1)
_JUMPS = (Op.GOTO, Op.GOSUB, Op.MOVE)
_LOOP_ENDS: dict[int, int] = {Op.WHILE_LINE: 1, Op.REPEAT_LINE: 1, Op.WEND: -1, Op.NEXT: -1}


@dataclass
class _Line:
    indent: int
    text: str
    comments: Sequence[str] = ()
    """Those above it, and last the one beside it."""


class _Tree(NamedTuple):
    start: int
    end: int
    children: list["_Tree"]
    flat: str
    """Cut short past the width, if it holds steps."""
    branches: int
    """Its `if`s. A `choose` of more than single words counts as two, and so never stands on one line."""
    commented: bool
    """Whether a comment belongs to a part of it. One on an `if` or the like is about its condition."""


def print_program(program: Program, names_game: bool = True) -> str:
    program = replace(program, names=readable_names(program)) if program.names else program
    mark = COMMENT_MARKS[program.language]
    lines = _lisp_lines(program) if program.language == "lisp" else _basic_lines(program)
    last = len(program.tokens)
    lines += _below_labels(program, last, _Line(0, "", program.comments.get(last, ())))
    widths = [line.indent + len(line.text) for line in lines if any(line.comments[-1:])]
    column = max((width for width in widths if width <= _REMARK_COLUMN), default=0)

    output = _comment_lines(mark, [*([f"game: {program.game}"] if names_game else []), *program.header])
    for name, (default, _) in HEADERS.items():
        output += [f"{name} {value}"] if (value := getattr(program, name)) != default else []
    for line in lines:
        text = " " * line.indent + line.text
        if line.comments:
            *above, beside = line.comments
            output += _comment_lines(" " * line.indent + mark, above)
            text = f"{text:{column}}  {mark} {' '.join(beside.splitlines())}" if beside else text
        if text:
            output.append(text)
    return "\n".join(output) + "\n"


def infix(tokens: Sequence[int], vocabulary: Vocabulary, names: Names | None = None) -> str:
    """A condition or a number as the BASIC-like language writes it."""
    stack: list[tuple[str, int]] = []
    for code in reversed(tokens):
        (word, *operands), binding = spell(code, vocabulary, names), _binding(code)
        children = [stack.pop() for _ in range(arity_of(code))]
        if binding == _TIGHTEST and children and word.isalpha():
            text = f"{word}({', '.join(text for text, _ in children)})"
        elif binding == _TIGHTEST and children:
            # Without brackets, the sign would be read as the constant's own.
            text = f"-{children[0][0]}" if children[0][0].isidentifier() else f"-({children[0][0]})"
        else:
            for index, (text, inner) in enumerate(children):
                # `a + b - c` needs no brackets, but those of `(a + b) + c` are what makes it two nodes.
                leads = index == 0 and is_number(code) and op_of(inner) != op_of(code)
                is_loose = _binding(inner) + leads <= binding and not op_of(inner) == op_of(code) == Op.NOT
                operands.append(f"({text})" if is_loose else text)
            text = f"not {operands[0]}" if op_of(code) == Op.NOT else f" {word} ".join(operands) or word
        stack.append((text, code))
    return stack[0][0]


def _binding(code: int) -> int:
    """How tightly a token holds its operands. Some get brackets only for the reader's sake."""
    is_negation = op_of(code) == Op.SUBTRACT and arity_of(code) == 1
    return _TIGHTEST if is_negation else _BINDINGS.get(op_of(code), _TIGHTEST)


def _comment_lines(mark: str, comments: Iterable[str]) -> list[str]:
    return [f"{mark} {line}".rstrip() for comment in comments for line in comment.splitlines() or [""]]


def _comments(program: Program, start: int, end: int) -> list[str]:
    """Those of the tokens from `start` to `end`, which share a line."""
    found = [program.comments[index] for index in range(start, end) if program.comments.get(index)]
    above = [text for comments in found for text in comments[:-1]]
    return [*above, " ".join(comments[-1] for comments in found if comments[-1])] if found else []


def _below_labels(program: Program, index: int, line: _Line) -> list[_Line]:
    """The line of a token, after the labels that stand alone above it, which take some of its comments."""
    rows: Sequence[LabelRow] = program.labels.above.get(index, ()) if program.labels else ()
    lines, taken = [], 0
    for row in rows:
        own = row.comments_before
        beside = line.comments[own] if row.commented else ""
        lines.append(_Line(0, row.text, [*line.comments[taken:own], beside]))
        taken = own + row.commented
    return [*lines, _Line(0, line.text, line.comments[taken:])]


def _targets(program: Program, start: int, end: int) -> str:
    """The lines that the tokens from `start` to `end` lead to, by their labels where they have any."""
    named = program.labels.jumps if program.labels else {}
    jumps = (at for at in range(start, end) if op_of(program.tokens[at]) in _JUMPS)
    return ", ".join(named.get(at, str(value_of(program.tokens[at]))) for at in jumps)


def _basic_lines(program: Program) -> list[_Line]:
    @cache
    def text_of(tree: tuple[int, ...]) -> str:
        words = spell(tree[0], program.vocabulary, program.names)
        operand = [infix(tree[1:], program.vocabulary, program.names)] if tree[1:] else []
        is_setting = op_of(tree[0]) in (Op.SET, Op.SET_AXIS)
        return " ".join(["let", words[1], "=", *operand] if is_setting else [*words, *operand])

    lines, start, labels, depth = [], 0, program.labels, 0
    for number, tree in enumerate(split_trees(program.tokens)):
        label = labels.beside.get(start, "") if labels else number
        if op_of(tree[-1]) in _JUMPS:
            text = f"{spell(tree[0], program.vocabulary)[0]} {_targets(program, start, start + len(tree))}"
        else:
            text = text_of(tree)
        change = _LOOP_ENDS.get(op_of(tree[0]), 0)
        text, depth = "  " * (depth + min(change, 0)) + text, depth + change
        line = _Line(
            0, text if label == "" else f"{label} {text}", _comments(program, start, start + len(tree))
        )
        lines += _below_labels(program, start, line)
        start += len(tree)
    return lines


def _lisp_trees(program: Program) -> list[_Tree]:
    """The last first."""
    stack: list[_Tree] = []
    for start in reversed(range(len(program.tokens))):
        code = program.tokens[start]
        children = [stack.pop() for _ in range(arity_of(code))]
        words = [*spell(code, program.vocabulary, program.names), *(child.flat for child in children)]
        flat = f"({' '.join(words)})" if len(words) > 1 else words[0]
        if not children:
            stack.append(_Tree(start, start + 1, children, flat, 0, False))
            continue
        commented = any(child.commented or child.start in program.comments for child in children)
        has_long_moves = op_of(code) == Op.CHOOSE and any(child.children for child in children)
        stack.append(
            _Tree(
                start,
                children[-1].end,
                children,
                flat[: _WIDTH + 1] if Type.STATEMENT in operand_types(code) else flat,
                (op_of(code) == Op.IF) + 2 * has_long_moves + sum(child.branches for child in children),
                commented or (operand_types(code)[0] != Type.STATEMENT and start in program.comments),
            )
        )
    return stack


def _condition_rows(condition: _Tree, room: int) -> list[str]:
    """A condition on one row if it fits or is too deep to gain, or else with its parts under one another."""
    if len(condition.flat) <= room or room < _NARROWEST or not condition.children:
        return [condition.flat]
    head = condition.flat[: condition.flat.index(" ") + 1]
    rows = [row for part in condition.children for row in _condition_rows(part, room - len(head))]
    rows[-1] += ")"
    return [head + rows[0], *(" " * len(head) + row for row in rows[1:])]


def _lisp_lines(program: Program) -> list[_Line]:
    def holds_steps(tree: _Tree) -> bool:
        return Type.STATEMENT in operand_types(program.tokens[tree.start])

    lines: list[_Line] = []
    # With each tree: its indent, the brackets that close after it, and whether it may share a line.
    pending = [(tree, 0, 0, False) for tree in _lisp_trees(program)]
    moves: set[int] = set()
    while pending:
        tree, indent, closing, shares = pending.pop()
        code, children = program.tokens[tree.start], tree.children
        simple = tree.branches <= (tree.start > 0) and not tree.commented
        if not children or (simple and indent + len(tree.flat) <= _WIDTH):
            text, comments = tree.flat + ")" * closing, _comments(program, tree.start, tree.end)
            last = lines[-1] if shares and not comments and not any(lines[-1].comments[-1:]) else None
            if last and last.indent + len(last.text) + len(text) < _WIDTH:
                last.text += f" {text}"
            else:
                lines.append(_Line(indent, text, comments))
            continue
        head, end = f"({' '.join(spell(code, program.vocabulary, program.names))}", tree.start + 1
        rows, inner = [head], indent + (4 if op_of(code) == Op.IF else 2)
        if operand_types(code)[0] != Type.STATEMENT:
            operand, *children = children
            first, *more = _condition_rows(operand, _WIDTH - indent - len(head) - 1)
            rows, end = [f"{head} {first}", *(" " * (len(head) + 1) + row for row in more)], operand.end
        rows[-1] += "" if children else ")" * (closing + 1)
        lines.append(_Line(indent, rows[0], _comments(program, tree.start, end)))
        lines += [_Line(indent, row) for row in rows[1:]]
        moves.update(child.start for child in children if op_of(code) == Op.CHOOSE)
        is_script = len(children) > _SCRIPT_STEPS and op_of(code) != Op.CHOOSE
        is_long_move = tree.start in moves and simple and not any(map(holds_steps, children))
        for index in reversed(range(len(children))):
            child, is_last = children[index], index == len(children) - 1
            before, own = (op_of(program.tokens[one.start]) for one in (children[index - 1], child))
            shares = index > 0 and (is_long_move or (is_script and before in _PRESSES and own in _MOVE_PARTS))
            pending.append((child, inner, closing + 1 if is_last else 0, shares))
    return lines
