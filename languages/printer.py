"""Writing a program in standard form, which parses back to an equal program."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import Op
from gpagents.languages.program import LabelRow, Program
from gpagents.languages.tokens import arity_of, is_condition, op_of, split_trees
from gpagents.languages.words import COMMENT_MARKS, HEADERS, spell

_WIDTH = 80
_NARROWEST = 24
_REMARK_COLUMN = 48
_SCRIPT_STEPS = 8
"""A sequence with more steps than this fills its lines like a paragraph."""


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
    """Cut short past the width, unless it is a condition."""
    branches: int
    commented: bool
    """Whether a comment belongs to a part of it. One on an `if` is taken to be about its condition."""


def print_program(program: Program, names_game: bool = True) -> str:
    mark = COMMENT_MARKS[program.language]
    lines = _lisp_lines(program) if program.language == "lisp" else _basic_lines(program)
    last = len(program.tokens)
    lines += _below_labels(program, last, _Line(0, "", program.comments.get(last, ())))
    widths = [line.indent + len(line.text) for line in lines if any(line.comments[-1:])]
    column = max((width for width in widths if width <= _REMARK_COLUMN), default=0)

    output = _comment_lines(mark, [*([f"game: {program.game}"] if names_game else []), *program.header])
    output += [f"{name} {getattr(program, name)}" for name in HEADERS if getattr(program, name) != 1]
    for line in lines:
        text = " " * line.indent + line.text
        if line.comments:
            *above, beside = line.comments
            output += _comment_lines(" " * line.indent + mark, above)
            text = f"{text:{column}}  {mark} {' '.join(beside.splitlines())}" if beside else text
        if text:
            output.append(text)
    return "\n".join(output) + "\n"


def infix(condition: Sequence[int], vocabulary: Vocabulary) -> str:
    """A condition as the BASIC-like language writes it."""
    stack: list[tuple[str, int]] = []
    for code in reversed(condition):
        op, (word, *operands) = op_of(code), spell(code, vocabulary)
        children = [stack.pop() for _ in range(arity_of(code))]
        bracketed = (Op.AND, Op.OR, Op.THRESHOLD, Op.COMPARE) if op == Op.NOT else (Op.AND, Op.OR)
        operands += [f"({text})" if inner in bracketed else text for text, inner in children]
        stack.append((f"not {operands[0]}" if op == Op.NOT else f" {word} ".join(operands) or word, op))
    return stack[0][0]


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


def _basic_lines(program: Program) -> list[_Line]:
    @cache
    def text_of(tree: tuple[int, ...]) -> str:
        condition = [infix(tree[1:], program.vocabulary)] if tree[1:] else []
        return " ".join([*spell(tree[0], program.vocabulary), *condition])

    lines, start, labels = [], 0, program.labels
    for number, tree in enumerate(split_trees(program.tokens)):
        label = labels.beside.get(start, "") if labels else number
        text = f"goto {labels.jumps[start]}" if labels and start in labels.jumps else text_of(tree)
        line = _Line(0, f"{label} {text}".lstrip(), _comments(program, start, start + len(tree)))
        lines += _below_labels(program, start, line)
        start += len(tree)
    return lines


def _lisp_tree(program: Program) -> _Tree:
    stack: list[_Tree] = []
    for start in reversed(range(len(program.tokens))):
        code = program.tokens[start]
        children = [stack.pop() for _ in range(arity_of(code))]
        words = [*spell(code, program.vocabulary), *(child.flat for child in children)]
        flat = f"({' '.join(words)})" if len(words) > 1 else words[0]
        if not children:
            stack.append(_Tree(start, start + 1, children, flat, 0, False))
            continue
        commented = any(child.commented or child.start in program.comments for child in children)
        stack.append(
            _Tree(
                start,
                children[-1].end,
                children,
                flat if is_condition(code) else flat[: _WIDTH + 1],
                (op_of(code) == Op.IF) + sum(child.branches for child in children),
                commented or (op_of(code) == Op.IF and start in program.comments),
            )
        )
    return stack[0]


def _condition_rows(condition: _Tree, room: int) -> list[str]:
    """A condition on one row if it fits or is too deep to gain, or else with its parts under one another."""
    if len(condition.flat) <= room or room < _NARROWEST or not condition.children:
        return [condition.flat]
    head = condition.flat[: condition.flat.index(" ") + 1]
    rows = [row for part in condition.children for row in _condition_rows(part, room - len(head))]
    rows[-1] += ")"
    return [head + rows[0], *(" " * len(head) + row for row in rows[1:])]


def _lisp_lines(program: Program) -> list[_Line]:
    lines: list[_Line] = []
    # With each tree: its indent, the brackets that close after it, and whether it may share a line.
    pending = [(_lisp_tree(program), 0, 0, False)]
    while pending:
        tree, indent, closing, shares = pending.pop()
        code, children = program.tokens[tree.start], tree.children
        simple = tree.branches <= (tree.start > 0) and not tree.commented
        if not children or (simple and indent + len(tree.flat) <= _WIDTH):
            text, comments = tree.flat + ")" * closing, _comments(program, tree.start, tree.end)
            last = lines[-1] if shares and not comments and not lines[-1].comments else None
            if last and last.indent + len(last.text) + len(text) < _WIDTH:
                last.text += f" {text}"
            else:
                lines.append(_Line(indent, text, comments))
            continue
        if op_of(code) == Op.IF:
            condition, *children = children
            end, inner = condition.end, indent + 4
            first, *more = _condition_rows(condition, _WIDTH - inner)
            text = f"(if {first}"
        else:
            text, end, inner = f"({spell(code, program.vocabulary)[0]}", tree.start + 1, indent + 2
            more = []
        lines.append(_Line(indent, text, _comments(program, tree.start, end)))
        lines += [_Line(inner, row) for row in more]
        for index in reversed(range(len(children))):
            child, is_last = children[index], index == len(children) - 1
            among_leaves = index > 0 and not child.children and not children[index - 1].children
            pending.append(
                (child, inner, closing + 1 if is_last else 0, among_leaves and len(children) > _SCRIPT_STEPS)
            )
    return lines
