"""Trees of words to tokens: what each word means in a game, and what to say when it means nothing."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from difflib import get_close_matches

from gpagents.errors import InputError, suggest
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.labels import Target, label_of
from gpagents.languages.operators import Op, Type
from gpagents.languages.program import MAX_NESTING, MAX_TOKENS, MAX_WAIT, Span
from gpagents.languages.syntax import OTHER_LANGUAGE, Node, Source
from gpagents.languages.tokens import (
    MAX_DIGITS,
    Relation,
    op_of,
    operand_types,
    threshold,
    token,
    value_of,
    word_of,
)
from gpagents.languages.words import (
    CONNECTIVES,
    HEADERS,
    KEYWORDS,
    RELATIONS,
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
        self._instructions = {**instruction_words(vocabulary), **KEYWORDS[source.language]}
        self._conditions = condition_words(vocabulary) | CONNECTIVES

    def add(self, tree: Node) -> None:
        pending = [(tree, False, 1)]
        while pending:
            node, is_condition, depth = pending.pop()
            if depth > MAX_NESTING:
                raise self._source.too_deep(node.span)
            if len(self.tokens) == MAX_TOKENS:
                raise self._error(node, f"the program has over {MAX_TOKENS:,} words", "Shorten the program.")
            code = self._condition(node) if is_condition else self._instruction(node)
            self.tokens.append(code)
            self.spans.append(node.span)
            operands = zip(node.operands, operand_types(code), strict=False)
            pending += [(child, kind == Type.CONDITION, depth + 1) for child, kind in operands][::-1]

    def whole_number(self, node: Node, low: float, high: float) -> int:
        """The one operand of `node`."""
        wanted = f"a whole number from {low:.12g} to {high:.12g}"
        operand = self._operand(node, wanted, f"{min(max(low, 5), high):.0f}")
        if operand.is_number and low <= (number := Decimal(operand.word)) <= high and number == int(number):
            return int(number)
        raise self._error(operand, f"`{node.word}` can't take `{operand.head[:40]}`", f"Give {wanted}.")

    def _instruction(self, node: Node) -> int:
        if (code := self._instructions.get(node.word)) is None:
            raise self._not_an_instruction(node)
        op, count = op_of(code), len(node.operands)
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
            return token(op, word_of(code), self.whole_number(node, *action.bounds))
        if op in (Op.LIGHT_ON, Op.LIGHT_OFF):
            light, lights = self._operand(node, "a light", "light0"), light_words(self._vocabulary)
            if light.word not in lights:
                remedy = f"The lights are light0 to light{len(lights) - 1}."
                raise self._error(light, f"`{light.head[:40]}` isn't a light", remedy)
            return token(op, lights[light.word])
        if op == Op.GOTO:
            return token(op, value=self._line(self._operand(node, "a line's number or name", "0")))
        if op == Op.IF:
            self._count(node, 3, "a condition and two branches", "CONDITION THEN ELSE")
        elif op == Op.CHECK:
            self._count(node, 1, "a condition", "CONDITION")
        else:
            self._count(node, 0, "nothing after it", "")
        return code

    def _condition(self, node: Node) -> int:
        if node.word in RELATIONS:
            return self._comparison(node)
        if (code := self._conditions.get(node.word)) is None:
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
        if left.is_number and right.is_number:
            raise self._error(node, "this compares two constants", "Put a number sensor on one side.")
        if left.is_number:
            left, right, relation = right, left, _MIRRORED.get(relation, relation)
        if right.is_number:
            return threshold(self._number_sensor(left), relation, self._constant(right))
        return token(Op.COMPARE, self._number_sensor(left), self._number_sensor(right), relation)

    def _number_sensor(self, node: Node) -> int:
        index = self._vocabulary.sensor_ids.get(node.word)
        if index is not None and self._vocabulary.sensors[index].numeric:
            self._count(node, 0, "nothing after it", "")
            return index
        if node.word in self._conditions or node.word in RELATIONS:
            cause = f"`{node.word}` is a yes or no, so it can't be compared"
            raise self._error(node, cause, "Use it as the condition itself, or with `not`.")
        raise self._not_a_condition(node)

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
        return self._unknown(node, "instruction", self._instructions)

    def _not_a_condition(self, node: Node) -> InputError:
        if node.word in self._instructions or node.is_number:
            remedy = suggest(node.word, self._vocabulary.sensor_ids)
            return self._error(node, f"`{node.word[:40]}` isn't a condition", remedy)
        return self._unknown(node, "sensor", self._conditions)

    def _unknown(self, node: Node, kind: str, known: Mapping[str, int]) -> InputError:
        word, game = node.word[:40], self._vocabulary.game
        if any(word in keywords for keywords in KEYWORDS.values()):
            remedy = f"Use {', '.join(f'`{keyword}`' for keyword in KEYWORDS[self._source.language])}."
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
