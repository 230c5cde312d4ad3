"""A program as a Python module that needs nothing else, and decides exactly as the interpreter does."""

from collections import deque
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import StrictUndefined, Template

from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import arity_of, is_condition, op_of, sensors_in, value_of, word_of
from gpagents.languages.words import spell

_INDENT = "    "
_DEEPEST = 16
"""Python limits nesting, so whatever lies deeper than this becomes a function of its own."""


def python_source(program: Program) -> str:
    writer = _Writer(program)
    body = writer.tree(0, 2) if program.language == "lisp" else writer.table()
    sensors = [program.vocabulary.sensors[index] for index in sorted(sensors_in(program.tokens))]
    return _template().render(
        program=program,
        header=_comments(program.header, 0),
        game=_quoted(program.game),
        sensors=[(_quoted(word.name), _quoted(word.description)) for word in sensors],
        body=body,
        helpers=writer.helpers(),
    )


@cache
def _template() -> Template:
    source = Path(__file__).with_name("module.py.jinja").read_text(encoding="utf-8")
    template: Template = Template(
        source, trim_blocks=True, keep_trailing_newline=True, undefined=StrictUndefined, autoescape=False
    )
    return template


def _printable(text: str) -> str:
    return (
        text
        if text.isprintable()
        else "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    )


def _quoted(text: str) -> str:
    return '"' + _printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def _comments(texts: Iterable[str], depth: int) -> list[str]:
    """Escaping line breaks and the like keeps a comment from ever becoming code."""
    return [f"{_INDENT * depth}# {_printable(text)}" for text in texts if text]


class _Writer:
    """Writes the parts of one program, each named by the index of its first token."""

    def __init__(self, program: Program) -> None:
        self._program, self._tokens = program, program.tokens
        self._set_aside: deque[int] = deque()
        self._children: dict[int, list[int]] = {}
        roots: list[int] = []
        for index in reversed(range(len(self._tokens))):
            self._children[index] = [roots.pop() for _ in range(arity_of(self._tokens[index]))]
            roots.append(index)
        self._roots = roots[::-1]

    def table(self) -> list[str]:
        """The lines of a BASIC-like program, as the items of a dictionary."""
        lines = []
        for number, index in enumerate(self._roots):
            lines += [*self._remarks(index, 2), f"{_INDENT * 2}{number}: ({self._step(index)}),"]
        return lines

    def tree(self, index: int, depth: int, nesting: int = 0) -> list[str]:
        """A Lisp-like tree, as the statements of a generator."""
        op, children, indent = op_of(self._tokens[index]), self._children[index], _INDENT * depth
        if children and nesting >= _DEEPEST:
            return [f"{indent}yield from {self._call(index)}"]
        lines = self._remarks(index, depth)
        if op == Op.SEQUENCE:
            return lines + [line for child in children for line in self.tree(child, depth, nesting + 1)]
        if op != Op.IF:
            return [*lines, f"{indent}yield {self._step(index)}"]
        keyword = "if"
        while op_of(self._tokens[index]) == Op.IF:
            condition, then, index = self._children[index]
            lines += [
                f"{indent}{keyword} {self._condition(condition)}:",
                *self.tree(then, depth + 1, nesting + 1),
            ]
            keyword = "elif"
            if op_of(self._tokens[index]) == Op.IF:
                lines += self._remarks(index, depth)
        return [*lines, f"{indent}else:", *self.tree(index, depth + 1, nesting + 1)]

    def helpers(self) -> list[tuple[int, list[str]]]:
        """The index and the body of each part that was set aside."""
        helpers = []
        while self._set_aside:
            index = self._set_aside.popleft()
            is_tree = not is_condition(self._tokens[index])
            helpers.append(
                (index, self.tree(index, 1) if is_tree else [f"    return {self._condition(index)}"])
            )
        return helpers

    def _call(self, index: int) -> str:
        self._set_aside.append(index)
        return f"part_{index}(sensors, lights)"

    def _remarks(self, index: int, depth: int) -> list[str]:
        return _comments(self._program.comments.get(index, ()), depth)

    def _step(self, index: int) -> str:
        code, vocabulary = self._tokens[index], self._program.vocabulary
        op, word, value = Op(op_of(code)), word_of(code), value_of(code)
        name = _quoted(op.name.lower())
        match op:
            case Op.START | Op.STOP:
                return f"{name}, {_quoted(vocabulary.controls[word].name)}"
            case Op.LIGHT_ON | Op.LIGHT_OFF:
                return f"{name}, {word}"
            case Op.ACT:
                action = vocabulary.actions[word]
                return f'"do", {_quoted(action.name)}' + (f", {value}" if action.numeric else "")
            case Op.CHECK:
                return f"{name}, lambda: {self._condition(index + 1)}"
            case Op.END:
                return f"{name},"
        return f"{name}, {value}"

    def _condition(self, index: int, nesting: int = 0) -> str:
        code = self._tokens[index]
        op, (word, *operands) = op_of(code), spell(code, self._program.vocabulary)
        if op == Op.LIGHT:
            return f"lights[{word_of(code)}]"
        if op == Op.SENSOR:
            return f"sensors[{_quoted(word)}]"
        if not arity_of(code):
            left, right = (f"sensors[{_quoted(operand)}]" for operand in operands)
            return f"{left} {'==' if word == '=' else word} {right if op == Op.COMPARE else operands[1]}"
        if nesting >= _DEEPEST:
            return self._call(index)
        parts = [self._condition(child, nesting + 1) for child in self._children[index]]
        text = f"not {parts[0]}" if op == Op.NOT else f" {word} ".join(parts)
        return f"({text})" if nesting and op != Op.NOT else text
