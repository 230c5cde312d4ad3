"""Trees of words to tokens: what each word means in a game, and what to say when it means nothing."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from difflib import get_close_matches
from itertools import repeat

from gpagents.errors import InputError, suggest
from gpagents.games.state import MAX_COMPUTED_ACTIONS
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.labels import Target, label_of
from gpagents.languages.limits import MAX_ROUTINES, MAX_VARIABLES
from gpagents.languages.operators import OPERATORS, Field, Op, Type
from gpagents.languages.program import MAX_NESTING, MAX_TOKENS, MAX_WAIT, Names, Span
from gpagents.languages.syntax import OTHER_LANGUAGE, Node, Source
from gpagents.languages.tokens import (
    MAX_DIGITS,
    Relation,
    op_of,
    operand_types,
    threshold,
    token,
    value_of,
    with_constant,
    with_value,
    word_of,
)
from gpagents.languages.words import (
    ARITHMETIC,
    CONNECTIVES,
    HEADERS,
    KEYWORDS,
    PREFIXES,
    RELATIONS,
    STRUCTURE,
    condition_words,
    instruction_words,
    light_words,
)

Others = Callable[[], Iterable[Vocabulary]]

_MIRRORED = {
    Relation.LESS: Relation.GREATER,
    Relation.AT_MOST: Relation.AT_LEAST,
    Relation.GREATER: Relation.LESS,
    Relation.AT_LEAST: Relation.AT_MOST,
}


_MOST = {Field.VARIABLE: MAX_VARIABLES, Field.ROUTINE: MAX_ROUTINES}
_SETTING = (Op.SET, Op.SET_AXIS)


def _number_in(name: str, field: Field) -> int | None:
    """Of a name such as `var3`, which stands for that very variable."""
    found = name.startswith(PREFIXES[field]) and re.fullmatch(
        "0|[1-9][0-9]{0,3}", name[len(PREFIXES[field]) :]
    )
    return int(found[0]) if found and int(found[0]) < _MOST[field] else None


class Resolver:
    """Collects the tokens and spans of the trees that it is given."""

    def __init__(self, source: Source, vocabulary: Vocabulary, others: Others) -> None:
        self.tokens: list[int] = []
        self.spans: list[Span] = []
        self.targets: Mapping[str, Target] = {}
        self.jumps: dict[int, str] = {}
        """The label that each `goto` names, by the index of its token."""
        self._source, self._vocabulary, self._others = source, vocabulary, others
        self._lisp = source.language == "lisp"
        self._instructions = {
            **STRUCTURE[source.language],
            **instruction_words(vocabulary),
            **KEYWORDS[source.language],
        }
        self._axes = {word.name: index for index, word in enumerate(vocabulary.axes)}
        self._named: dict[Field, dict[str, int]] = {field: {} for field in PREFIXES}
        self._conditions = condition_words(vocabulary) | CONNECTIVES

    @property
    def names(self) -> Names:
        return {
            (field, number): name for field, named in self._named.items() for name, number in named.items()
        }

    def is_definition(self, tree: Node) -> bool:
        return op_of(self._instructions.get(tree.word, 0)) == Op.DEFINE

    def note_names(self, trees: Sequence[Node]) -> None:
        """Number the variables and routines, which may be used before they are set or defined."""
        found: dict[Field, dict[str, Node]] = {field: {} for field in PREFIXES}
        pending = list(reversed(trees))
        while pending:
            node = pending.pop()
            pending += reversed(node.operands)
            op = op_of(self._instructions.get(node.word, 0))
            if op == Op.SET and (target := self._assignment(node)[0]).word not in self._axes:
                found[Field.VARIABLE].setdefault(target.word, target)
            elif op == Op.DEFINE and node.operands:
                found[Field.ROUTINE].setdefault(node.operands[0].word, node.operands[0])
            elif _number_in(node.word, Field.VARIABLE) is not None and node.word not in self._conditions:
                found[Field.VARIABLE].setdefault(node.word, node)
        for field, nodes in found.items():
            numbered = {name: number for name in nodes if (number := _number_in(name, field)) is not None}
            free = iter(sorted(set(range(_MOST[field])) - set(numbered.values())))
            for name, node in nodes.items():
                kind = field.name.lower()
                is_taken = name in self._instructions or name in self._conditions or name in ARITHMETIC
                if node.operands or not name.isidentifier() or is_taken or name in HEADERS:
                    raise self._error(
                        node, f"`{name[:40]}` can't name a {kind}", "Choose a word of your own."
                    )
                if (number := numbered[name] if name in numbered else next(free, None)) is None:
                    raise self._error(node, f"the program has over {_MOST[field]:,} {kind}s", "Reuse one.")
                self._named[field][name] = number

    def add(self, tree: Node) -> None:
        pending = [(tree, Type.STATEMENT, 1)]
        readers = self._statement, self._condition, self._number
        while pending:
            node, kind, depth = pending.pop()
            if depth > MAX_NESTING:
                raise self._source.too_deep(node.span)
            if len(self.tokens) == MAX_TOKENS:
                raise self._error(node, f"the program has over {MAX_TOKENS:,} words", "Shorten the program.")
            code = readers[kind](node)
            self.tokens.append(code)
            self.spans.append(node.span)
            if node.operands and (kinds := operand_types(code)):
                # What a token holds itself, such as a name, comes before its operands.
                operands = self._assignment(node) if op_of(code) in _SETTING else node.operands
                pending += zip(operands[::-1], kinds[::-1], repeat(depth + 1), strict=False)

    def whole_number(self, node: Node, low: float, high: float) -> int:
        """The one operand of `node`."""
        wanted = f"a whole number from {low:.12g} to {high:.12g}"
        operand = self._operand(node, wanted, f"{min(max(low, 5), high):.0f}")
        if operand.is_number and low <= (number := Decimal(operand.word)) <= high and number == int(number):
            return int(number)
        raise self._error(operand, f"`{node.word}` can't take `{operand.head[:40]}`", f"Give {wanted}.")

    def _assignment(self, node: Node) -> tuple[Node, ...]:
        """The name and the value of a `set` or a `let`."""
        parts = node.operands
        if not self._lisp:
            parts = parts[0].operands if parts and parts[0].word == "=" else ()
        if len(parts) != 2:
            example = "NAME NUMBER" if self._lisp else "NAME = NUMBER"
            raise self._error(node, f"`{node.word}` takes a name and a value", self._usage(node, example))
        return parts

    def _structure(self, node: Node, op: int) -> int:
        """A Lisp-like loop or routine: one thing, and then steps."""
        if len(node.operands) < 2:
            first = {Op.WHILE: "CONDITION", Op.REPEAT: "TIMES", Op.DEFINE: "NAME"}[Op(op)]
            cause = f"`{node.word}` takes {first.lower()} and steps".replace("takes", "takes its")
            raise self._error(node, cause, self._usage(node, f"{first} STEP ..."))
        head, steps = node._replace(operands=node.operands[:1]), len(node.operands) - 1
        if op == Op.WHILE:
            return token(op, value=steps + 1)
        if op == Op.REPEAT:
            return token(op, self.whole_number(head, 1, MAX_WAIT), steps)
        return token(op, self._named[Field.ROUTINE][node.operands[0].word], steps)

    def _statement(self, node: Node) -> int:
        if (routine := self._named[Field.ROUTINE].get(node.word)) is not None:
            self._count(node, 0, "nothing after it", "")
            return token(Op.CALL, routine)
        if (code := self._instructions.get(node.word)) is None:
            raise self._not_an_instruction(node)
        op, count = op_of(code), len(node.operands)
        if op == Op.SET:
            name = self._assignment(node)[0].word
            return (
                token(Op.SET_AXIS, self._axes[name])
                if name in self._axes
                else token(op, self._named[Field.VARIABLE][name])
            )
        if op in (Op.WHILE, Op.REPEAT, Op.DEFINE):
            return self._structure(node, op)
        if op == Op.REPEAT_LINE:
            return token(op, self.whole_number(node, 1, MAX_WAIT))
        if op == Op.SEQUENCE:
            wanted = value_of(code)
            if count == 0:
                raise self._error(node, f"`{node.word}` is empty", f"Write ({node.word} STEP STEP ...).")
            if wanted not in (0, count):
                cause = f"`{node.word}` takes {wanted} steps, but has {count}"
                raise self._error(node, cause, "Check the brackets, or use `progn`, which takes any number.")
            return token(op, value=count)
        if op == Op.WAIT:
            return token(op, value=self.whole_number(node, 1, MAX_WAIT))
        if op == Op.ACT and (action := self._vocabulary.actions[word_of(code)]).numeric:
            if count == 1 and not node.operands[0].is_number and word_of(code) < MAX_COMPUTED_ACTIONS:
                return token(Op.ACT_BY, word_of(code))
            return token(op, word_of(code), self.whole_number(node, *action.bounds))
        if op in (Op.LIGHT_ON, Op.LIGHT_OFF):
            light, lights = self._operand(node, "a light", "light0"), light_words(self._vocabulary)
            if light.word not in lights:
                remedy = f"The lights are light0 to light{len(lights) - 1}."
                raise self._error(light, f"`{light.head[:40]}` isn't a light", remedy)
            return token(op, lights[light.word])
        if op in (Op.GOTO, Op.GOSUB):
            return token(op, value=self._line(self._operand(node, "a line's number or name", "0")))
        if op == Op.IF:
            self._count(node, 3, "a condition and two branches", "CONDITION THEN ELSE")
        elif op in (Op.CHECK, Op.WAIT_UNTIL, Op.WHILE_LINE):
            self._count(node, 1, "a condition", "CONDITION")
        else:
            self._count(node, 0, "nothing after it", "")
        return code

    def _condition(self, node: Node) -> int:
        if node.word in RELATIONS:
            return self._comparison(node)
        if (code := self._conditions.get(node.word)) is None:
            if node.word in ARITHMETIC or node.word in self._named[Field.VARIABLE]:
                raise self._error(
                    node, f"`{node.word}` is a number, not a yes or no", "Compare it with another."
                )
            raise self._not_a_condition(node)
        op = op_of(code)
        if op in (Op.AND, Op.OR):
            self._count(node, max(1, len(node.operands)), "conditions", "CONDITION CONDITION")
            return token(op, value=len(node.operands))
        if op == Op.NOT:
            self._count(node, 1, "one condition", "CONDITION")
        elif op == Op.SENSOR and (sensor := self._vocabulary.sensors[word_of(code)]).numeric:
            middle = f"{sum(sensor.bounds) / 2:g}"
            example = f"(> {sensor.name} {middle})" if self._lisp else f"{sensor.name} > {middle}"
            if node.operands:
                raise self._error(node, "a comparison starts with its sign", f"Write it like {example}.")
            raise self._error(
                node, f"`{sensor.name}` is a number, not a yes or no", f"Compare it: {example}."
            )
        else:
            self._count(node, 0, "nothing after it", "")
        return code

    def _comparison(self, node: Node) -> int:
        self._count(node, 2, "two things to compare", "SENSOR NUMBER")
        (left, right), relation = node.operands, RELATIONS[node.word]
        sensors = [self._number_sensor(side) for side in (left, right)]
        if sensors[0] is not None and right.is_number:
            return threshold(sensors[0], relation, self._constant(right))
        if sensors[1] is not None and left.is_number:
            return threshold(sensors[1], _MIRRORED.get(relation, relation), self._constant(left))
        if sensors[0] is not None and sensors[1] is not None:
            return token(Op.COMPARE, sensors[0], sensors[1], relation)
        return token(Op.RELATION, relation=relation)

    def _number_sensor(self, node: Node) -> int | None:
        index = self._vocabulary.sensor_ids.get(node.word)
        return (
            index
            if index is not None and self._vocabulary.sensors[index].numeric and not node.operands
            else None
        )

    def _number(self, node: Node) -> int:
        word, count = node.word, len(node.operands)
        if node.is_number:
            return with_constant(token(Op.CONSTANT), self._constant(node))
        if word in ARITHMETIC and (count or word not in self._conditions):
            operator = OPERATORS[op_of(ARITHMETIC[word])]
            is_counted = operator.value == Field.COUNT
            if count < operator.fewest or (count > 1 and not is_counted):
                wanted, operands = (
                    ("two numbers or more", ["A", "B"]) if operator.fewest > 1 else ("a number", ["A"])
                )
                infix = f"{word}({', '.join(operands)})" if word.isalpha() else f"A {word} B"
                example = f"({word} {' '.join(operands)})" if self._lisp else infix
                raise self._error(node, f"`{word}` takes {wanted}", f"Write it like {example}.")
            return with_value(ARITHMETIC[word], count * is_counted)
        for op, known in (
            (Op.READING, self._vocabulary.sensor_ids),
            (Op.VARIABLE, self._named[Field.VARIABLE]),
        ):
            if word in known:
                self._count(node, 0, "nothing after it", "")
                return token(op, known[word])
        if word in self._axes:
            raise self._error(
                node, f"`{word}` is an axis, which can only be set", "Keep its value in a variable."
            )
        if word in self._conditions or word in RELATIONS or word in self._instructions:
            raise self._error(
                node, f"`{word}` isn't a number", "Give a constant, a sensor, a variable or a sum."
            )
        raise self._unknown(
            node, "sensor or variable", {**self._vocabulary.sensor_ids, **self._named[Field.VARIABLE]}
        )

    def _constant(self, node: Node) -> Decimal:
        self._count(node, 0, "nothing after it", "")
        whole, _, fraction = node.word.lstrip("+-").partition(".")
        if len(whole.lstrip("0") + fraction.rstrip("0")) > MAX_DIGITS:
            raise self._error(node, "this number has too many digits", f"Use at most {MAX_DIGITS}.")
        return Decimal(node.word)

    def _line(self, target: Node) -> int:
        label = label_of(target)
        if label in self.targets:
            line, self.jumps[len(self.tokens)] = self.targets[label]
            return line
        numbers = [name for name in self.targets if name[0].isdigit()]
        names = [name for name in self.targets if not name[0].isdigit()]
        if target.is_number and numbers:
            nearest = min(numbers, key=lambda number: abs(float(number) - float(label)))
            remedy = f"Did you mean `{nearest}`, the nearest?"
        elif names:
            remedy = suggest(label, names)
        else:
            remedy = f"Start the line to go to with `{label[:40]}{'' if target.is_number else ':'}`."
        raise self._error(target, f"there is no line `{label[:40]}`", remedy)

    def _operand(self, node: Node, wanted: str, example: str) -> Node:
        self._count(node, 1, wanted, example)
        if (operand := node.operands[0]).operands:
            raise self._error(operand, f"`{node.word}` takes {wanted}", self._usage(node, example))
        return operand

    def _count(self, node: Node, count: int, wanted: str, example: str) -> None:
        if len(node.operands) != count:
            at = node.operands[count].span if len(node.operands) > count else node.span
            raise self._source.error(at, f"`{node.word[:40]}` takes {wanted}", self._usage(node, example))

    def _usage(self, node: Node, example: str) -> str:
        if not example:
            return f"Put steps in a row with (progn {node.word[:40]} ...)." if self._lisp else "Remove this."
        return f"Write it like ({node.word} {example})." if self._lisp else f"Write `{node.word} {example}`."

    def _not_an_instruction(self, node: Node) -> InputError:
        word = node.word
        if word in self._conditions or word in RELATIONS:
            usage = "as the first part of an `if`" if self._lisp else "after `check`"
            return self._error(node, f"`{word}` is a condition, not something to do", f"Use it {usage}.")
        if word in HEADERS:
            return self._error(node, f"`{word}` is a header", "Move it above the program.")
        if f"start_{word}" in self._instructions:
            return self._error(node, f"`{word}` is a control", f"Use `start_{word}` and `stop_{word}`.")
        if word in self._axes:
            usage = f"(set {word} 0.5)" if self._lisp else f"let {word} = 0.5"
            return self._error(node, f"`{word}` is an axis", f"Write it like {usage}.")
        return self._unknown(node, "instruction", {**self._instructions, **self._named[Field.ROUTINE]})

    def _not_a_condition(self, node: Node) -> InputError:
        if node.word in self._instructions or node.is_number:
            remedy = suggest(node.word, self._vocabulary.sensor_ids)
            return self._error(node, f"`{node.word[:40]}` isn't a condition", remedy)
        return self._unknown(node, "sensor", self._conditions)

    def _unknown(self, node: Node, kind: str, known: Mapping[str, int]) -> InputError:
        word, game = node.word[:40], self._vocabulary.game
        own = [*KEYWORDS[self._source.language], *STRUCTURE[self._source.language]]
        if any(word in keywords for keywords in (*KEYWORDS.values(), *STRUCTURE.values())):
            remedy = f"Use {', '.join(f'`{keyword}`' for keyword in own)}."
            cause = f"this language has no `{word}`"
            return self._error(node, cause, f"{remedy} {OTHER_LANGUAGE[self._source.language]}")
        if node.is_number:
            return self._error(node, f"`{word}` isn't something to do", "Write (wait 5) to let frames pass.")
        remedy = suggest(word, known)
        if word == "wait" and not self._vocabulary.waits:
            return self._error(node, f"{game} has no `wait`", remedy)
        if (
            get_close_matches(word, ["light_on", "light_off", "light0"], cutoff=0.8)
            and not self._vocabulary.lights
        ):
            return self._error(node, f"{game} has no lights", remedy)
        owners = [
            other.game
            for other in self._others()
            if other.game != game and (word in instruction_words(other) or word in other.sensor_ids)
        ]
        if owners:
            return self._error(node, f"`{word}` is a word of {' and '.join(owners)}, not of {game}", remedy)
        return self._error(node, f"{game} has no {kind} `{word}`", remedy)

    def _error(self, node: Node, cause: str, remedy: str) -> InputError:
        return self._source.error(node.head, cause, remedy)
