"""A program's tokens as the lines of a generator, which yields a step at a time, in any dialect.

Steps and arithmetic are written from the table of operators: each goes by its operator's name, and the
templates say what it does. Only what steers the program has a case of its own here.
"""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

from gpagents.exporting.dialects import PYTHON, Dialect
from gpagents.languages.operators import CHOICES, OPERATORS, Field, Op, Type
from gpagents.languages.program import Program
from gpagents.languages.tokens import Relation, arity_of, op_of, relation_of, sensors_in, value_of, word_of
from gpagents.languages.words import SIGNS, field_text

_DEEPEST = 16
"""Python and Lua limit nesting, so whatever lies deeper than this becomes a function of its own."""
_OPERANDS_A_LEVEL, _MOST_PENDING = 8, 50
"""Lua holds up to 50 operands in its 255 registers as it works out the next, so those count as nesting."""
_LONGEST_LOOP = 2000
"""In tokens. Lua limits the length of a `for`, so a longer body becomes a function too."""
_NAMES = {Op.ACT: "do", Op.ACT_BY: "do_by", Op.WHILE_LINE: "while", Op.REPEAT_LINE: "repeat"}
_NAMES |= {Op.ABS: "size", Op.MIN: "least", Op.MAX: "greatest", Op.CHOOSE_LINE: "choose"}
"""The operators that go by another name than their own."""
_NAMED_FIELDS = (Field.CONTROL, Field.ACTION, Field.VARIABLE, Field.AXIS)


def program_parts(program: Program, dialect: Dialect) -> dict[str, Any]:
    """What a template needs to know about a program."""
    writer, words = _Writer(program, dialect), program.vocabulary
    used = {op_of(code) for code in program.tokens}
    variables = {word_of(code) for code in program.tokens if OPERATORS[op_of(code)].word == Field.VARIABLE}
    computed = {word_of(code) for code in program.tokens if op_of(code) == Op.ACT_BY}
    body = writer.main_tree() if program.language == "lisp" else writer.listing()
    functions = list(writer.functions())
    return {
        "program": program,
        "header": dialect.comments(program.header),
        "sensors": [words.sensors[index] for index in sorted(sensors_in(program.tokens))],
        "body": body,
        "functions": functions,
        "line_count": program.size,
        "uses": {_name_of(op) for op in used} | writer.extra_steps,
        "chooses": writer.chooses,
        "computes": any(OPERATORS[op].type == Type.NUMBER for op in used),
        "variables": [field_text(Field.VARIABLE, n, 0, words, program.names) for n in sorted(variables)],
        "chosen_actions": {
            words.actions[word_of(code)].name for code in program.tokens if op_of(code) == Op.ACT
        },
        "arguments": [words.actions[index] for index in sorted(computed)],
    }


def _name_of(op: int) -> str:
    return _NAMES.get(Op(op), Op(op).name.lower())


class _Writer:
    """Writes the parts of one program, each known by the index of its first token."""

    def __init__(self, program: Program, dialect: Dialect) -> None:
        self._program, self._tokens, self._dialect = program, program.tokens, dialect
        self._ops = [Op(op_of(code)) for code in program.tokens]
        self.chooses = not CHOICES.isdisjoint(self._ops)
        self._move_numbers = count(1)
        self._set_aside: deque[tuple[str, Callable[[], list[str]]]] = deque()
        self.extra_steps: set[str] = set()
        """The steps that were written and that are no operator's."""
        self._children: dict[int, list[int]] = {}
        self._sizes: dict[int, int] = {}
        self._free: set[int] = set()
        """The statements that can finish in the step in which they began."""
        roots: list[int] = []
        for index in reversed(range(len(self._tokens))):
            children = self._children[index] = [roots.pop() for _ in range(arity_of(self._tokens[index]))]
            self._sizes[index] = 1 + sum(self._sizes[child] for child in children)
            if self._can_be_free(self._ops[index], children):
                self._free.add(index)
            roots.append(index)
        self._roots = roots[::-1]
        self._routines = self._name_routines()

    def _can_be_free(self, op: Op, children: Sequence[int]) -> bool:
        if op in (Op.IF, Op.CHOOSE):
            return not self._free.isdisjoint(children)
        return op in (Op.WAIT_UNTIL, Op.WHILE) or (op == Op.SEQUENCE and self._free.issuperset(children))

    def _name_routines(self) -> dict[int, str]:
        """The prefix keeps them apart from reserved words. A name outside ASCII gives way to a number."""
        defined = (self._tokens[root] for root in self._roots if self._ops[root] == Op.DEFINE)
        return {
            word_of(code): f"routine_{name}"
            if re.fullmatch(r"\w+", name := self._text(code), re.ASCII)
            else f"routine{word_of(code)}"
            for code in defined
        }

    def listing(self) -> list[str]:
        """A BASIC-like program, as the rows of a table."""
        extras: dict[int, list[int]] = {}
        loops: list[int] = []
        for number, index in enumerate(self._roots):
            op = self._ops[index]
            if op in (Op.REPEAT_LINE, Op.GOSUB, Op.CHOOSE_LINE):
                extras[number] = [len(loops) + 1]
            if op in (Op.REPEAT_LINE, Op.WHILE_LINE):
                loops.append(number)
            elif op == Op.NEXT:
                opener = loops.pop()
                extras[number] = [opener + 1, len(loops) + 1]
            elif op == Op.WEND:
                opener = loops.pop()
                extras[number], extras[opener] = [opener], [number + 1]
        lines = []
        for number, index in enumerate(self._roots):
            step = ", ".join([self._step(index), *map(str, extras.get(number, ()))])
            lines += [*self._remarks(index), self._dialect.line.format(number, self._as_row(step))]
        return lines

    def main_tree(self) -> list[str]:
        """One pass of a Lisp-like program. Its routines are left for `functions`."""
        for root in self._roots:
            if self._ops[root] == Op.DEFINE:
                self._define(self._routines[word_of(self._tokens[root])], root)
        statements = [root for root in self._roots if self._ops[root] != Op.DEFINE]
        lines = self._pass(statements, 0)
        # The interpreter's first pass never ends the frame. That shows only in the visits that a `choose`
        # counts, so such an agent starts inside a pass, and the loop begins each later one.
        return lines[1:] + lines[:1] if self.chooses and self._free.issuperset(statements) else lines

    def functions(self) -> Iterator[list[str]]:
        """The routines, and the parts that were set aside."""
        while self._set_aside:
            opening, write = self._set_aside.popleft()
            yield self._dialect.block(opening, write())

    def _define(self, name: str, root: int) -> None:
        opening = self._dialect.routine.format(name)
        self._set_aside.append((opening, lambda: self._remarks(root) + self._pass(self._children[root], 0)))

    def _run_aside(self, statements: Sequence[int]) -> list[str]:
        name = f"part_{statements[0]}_{len(statements)}"
        self._set_aside.append((self._dialect.routine.format(name), lambda: self._trees(statements, 0)))
        return [self._dialect.run.format(name)]

    def _move(self, index: int) -> str:
        """A line's number, or a function that the agent can start as often as it imagines the move."""
        code, dialect = self._tokens[index], self._dialect
        if self._ops[index] == Op.MOVE:
            return str(value_of(code))
        if self._ops[index] == Op.CALL and not self._remarks(index):
            return dialect.reference.format(self._routines[word_of(code)])
        name = f"move_{next(self._move_numbers)}"
        self._set_aside.append((dialect.routine.format(name), lambda: self._tree(index, 0)))
        return dialect.reference.format(name)

    def _trees(self, statements: Sequence[int], nesting: int) -> list[str]:
        return [line for index in statements for line in self._tree(index, nesting)]

    def _pass(self, statements: Sequence[int], nesting: int) -> list[str]:
        """The body of a loop or a routine. The agent ends the frame after one that took no step."""
        is_long = nesting and sum(self._sizes[index] for index in statements) > _LONGEST_LOOP
        lines = self._run_aside(statements) if is_long else self._trees(statements, nesting)
        if self._free.issuperset(statements):
            return [self._extra_step("begin_pass"), *lines, self._extra_step("end_pass")]
        return lines

    def _tree(self, index: int, nesting: int) -> list[str]:
        op, children, dialect = self._ops[index], self._children[index], self._dialect
        if nesting >= _DEEPEST and Type.STATEMENT in OPERATORS[op].operands:
            return self._run_aside([index])
        word = word_of(self._tokens[index])
        match op:
            case Op.SEQUENCE:
                lines = self._trees(children, nesting + 1)
            case Op.IF:
                lines = self._branches(index, nesting)
            case Op.WHILE:
                opening = dialect.while_.format(self._value(children[0]))
                lines = dialect.block(opening, self._pass(children[1:], nesting + 1))
            case Op.REPEAT:
                lines = dialect.block(dialect.repeat.format(word), self._pass(children, nesting + 1))
            case Op.WAIT_UNTIL:
                opening = dialect.while_.format(self._negation(children[0], 0))
                lines = dialect.block(opening, [self._extra_step("wait", "1")])
            case Op.CALL:
                lines = [dialect.run.format(self._routines[word])]
            case _:
                lines = [dialect.step.format(self._step(index))]
        return self._remarks(index) + lines

    def _branches(self, index: int, nesting: int) -> list[str]:
        dialect, lines = self._dialect, list[str]()
        while self._ops[index] == Op.IF:
            remarks = self._remarks(index) if lines else []
            condition, then, index = self._children[index]
            opening = (dialect.else_if if lines else dialect.if_).format(self._value(condition))
            lines += [opening, *dialect.indented(remarks + self._tree(then, nesting + 1))]
        return lines + dialect.block(dialect.else_, self._tree(index, nesting + 1))

    def _remarks(self, index: int) -> list[str]:
        return self._dialect.comments(self._program.comments.get(index, ()))

    def _text(self, code: int, of_value: bool = False) -> str:
        operator, program = OPERATORS[op_of(code)], self._program
        field, number = (operator.value, value_of(code)) if of_value else (operator.word, word_of(code))
        return field_text(field, number, code, program.vocabulary, program.names)

    def _as_row(self, values: str) -> str:
        """Python needs a comma to make a tuple of one value."""
        return values + "," * ("," not in values and self._dialect is PYTHON)

    def _extra_step(self, name: str, *values: str) -> str:
        self.extra_steps.add(name)
        return self._dialect.step.format(self._as_row(", ".join([self._dialect.quoted(name), *values])))

    def _step(self, index: int) -> str:
        """The operator's name, then its word, its value and its operands, where it has them."""
        code, operator, quoted = self._tokens[index], OPERATORS[self._ops[index]], self._dialect.quoted
        parts = [quoted(_name_of(self._ops[index]))]
        if self._ops[index] in CHOICES:
            moves = self._as_row(", ".join(map(self._move, self._children[index])))
            return ", ".join([*parts, self._dialect.row.format(moves)])
        if operator.word != Field.NOTHING:
            parts.append(quoted(self._text(code)) if operator.word in _NAMED_FIELDS else str(word_of(code)))
        if operator.value != Field.NOTHING and (value := self._text(code, of_value=True)):
            parts.append(value)
        return ", ".join(parts + [self._value(child) for child in self._children[index]])

    def _value(self, index: int, nesting: int = 0, is_operand: bool = False) -> str:
        """A condition or a number. Arithmetic makes its own operands finite."""
        code, op, children, dialect = (
            self._tokens[index],
            self._ops[index],
            self._children[index],
            self._dialect,
        )
        if children and nesting >= _DEEPEST:
            name = f"part_{index}"
            self._set_aside.append(
                (dialect.function.format(name), lambda: [dialect.give.format(self._value(index))])
            )
            return dialect.call.format(name)
        match op:
            case Op.CONSTANT:
                return self._text(code, of_value=True)
            case Op.VARIABLE:
                return f"variables[{dialect.quoted(self._text(code))}]"
            case Op.LIGHT:
                return f"lights[{word_of(code)}]"
            case Op.READING:
                return self._reading(code) if is_operand else f"finite({self._reading(code)})"
            case Op.SENSOR:
                return f"{self._reading(code)} > 0"
            case Op.THRESHOLD:
                return f"{self._reading(code)} {self._sign(code)} {self._text(code, of_value=True)}"
            case Op.COMPARE:
                left, right = self._reading(code), self._reading(code, of_value=True)
                if relation_of(code) in (Relation.LESS, Relation.GREATER):
                    return f"{left} {self._sign(code)} {right}"
                # The interpreter subtracts, so to it two infinite readings are never equal.
                return f"{left} - {right} {self._sign(code)} 0"
            case Op.RELATION:
                return f" {self._sign(code)} ".join(self._value(child, nesting + 1) for child in children)
            case Op.NOT:
                return self._negation(children[0], nesting)
            case Op.AND | Op.OR:
                return dialect.connectives[_name_of(op)].join(self._clause(one, nesting) for one in children)
        operands = [
            self._value(child, nesting + 1 + min(place, _MOST_PENDING) // _OPERANDS_A_LEVEL, is_operand=True)
            for place, child in enumerate(children)
        ]
        # One operand is taken from zero, which negates it exactly.
        return dialect.arithmetic(_name_of(op), ["0"] * (op == Op.SUBTRACT and len(operands) == 1) + operands)

    def _negation(self, index: int, nesting: int) -> str:
        text = self._value(index, nesting + 1)
        return self._dialect.connectives["not"] + (text if self._ops[index] == Op.LIGHT else f"({text})")

    def _clause(self, index: int, nesting: int) -> str:
        text = self._value(index, nesting + 1)
        return f"({text})" if self._ops[index] in (Op.AND, Op.OR) else text

    def _reading(self, code: int, of_value: bool = False) -> str:
        return f"sensors[{self._dialect.quoted(self._text(code, of_value))}]"

    def _sign(self, code: int) -> str:
        sign = SIGNS[relation_of(code)]
        return {"=": "==", "!=": self._dialect.unequal}.get(sign, sign)
