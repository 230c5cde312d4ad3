"""Trees of words to tokens: what each word means in a game."""

from collections.abc import Mapping
from itertools import repeat

from gpagents.games.state import MAX_COMPUTED_ACTIONS
from gpagents.languages.labels import Target, label_of
from gpagents.languages.limits import MAX_MOVES
from gpagents.languages.mistakes import LOOP_ENDS, Mistakes, Others
from gpagents.languages.operators import CHOICES, OPERATORS, Field, Op, Type
from gpagents.languages.program import MAX_NESTING, MAX_TOKENS, MAX_WAIT, Span
from gpagents.languages.scope import Scope
from gpagents.languages.shapes import Shapes
from gpagents.languages.syntax import Node, Source
from gpagents.languages.tokens import (
    mirrored,
    op_of,
    operand_types,
    threshold,
    token,
    value_of,
    with_constant,
    with_value,
    word_of,
)
from gpagents.languages.words import ARITHMETIC, RELATIONS, light_words

_SETTING = (Op.SET, Op.SET_AXIS)


class Resolver:
    """Collects the tokens and spans of the trees that it is given."""

    def __init__(self, source: Source, scope: Scope, others: Others, late_frames: int = 0) -> None:
        self.tokens: list[int] = []
        self.spans: list[Span] = []
        self.targets: Mapping[str, Target] = {}
        self.jumps: dict[int, str] = {}
        """The label that each `goto`, `gosub` or move names, by the index of its token."""
        self._source, self._scope, self._vocabulary = source, scope, scope.vocabulary
        self._shapes, self._mistakes = Shapes(source), Mistakes(source, scope, others)
        self._lisp, self._late_frames = source.language == "lisp", late_frames

    def add(self, tree: Node) -> None:
        pending = [(tree, Type.STATEMENT, 1)]
        readers = self._statement, self._condition, self._number, self._move
        while pending:
            node, kind, depth = pending.pop()
            if depth > MAX_NESTING:
                raise self._source.too_deep(node.span)
            if len(self.tokens) == MAX_TOKENS:
                raise self._shapes.error(
                    node, f"the program has over {MAX_TOKENS:,} words", "Shorten the program."
                )
            code = readers[kind](node)
            self.tokens.append(code)
            self.spans.append(node.span)
            if node.operands and (kinds := operand_types(code)):
                # What a token holds itself, such as a name, comes before its operands.
                operands = self._shapes.assignment(node) if op_of(code) in _SETTING else node.operands
                pending += zip(operands[::-1], kinds[::-1], repeat(depth + 1), strict=False)

    def _structure(self, node: Node, op: int) -> int:
        """A Lisp-like loop or routine: one thing, and then steps."""
        if len(node.operands) < 2:
            first = {Op.WHILE: "CONDITION", Op.REPEAT: "TIMES", Op.DEFINE: "NAME"}[Op(op)]
            cause = f"`{node.word}` takes its {first.lower()}, and then at least one step"
            raise self._shapes.error(node, cause, self._shapes.usage(node, f"{first} STEP ..."))
        head, steps = node._replace(operands=node.operands[:1]), len(node.operands) - 1
        if op == Op.WHILE:
            return token(op, value=steps + 1)
        if op == Op.REPEAT:
            return token(op, self._shapes.whole_number(head, 1, MAX_WAIT), steps)
        return token(op, self._scope.routines[node.operands[0].word], steps)

    def _choice(self, node: Node, op: int) -> int:
        if not self._vocabulary.can_imagine:
            cause = f"`choose` must save and restore the game, and {self._vocabulary.game} doesn't allow that"
            raise self._shapes.error(node, cause, "Decide by the sensors instead.")
        if not 1 <= len(node.operands) <= MAX_MOVES:
            usage = self._shapes.usage(node, "MOVE MOVE ..." if self._lisp else "run, leap")
            cause = f"`choose` takes 1 to {MAX_MOVES} moves, but has {len(node.operands)}"
            raise self._shapes.error(node, cause, "Leave some out." if node.operands else usage)
        return token(op, self._late_frames, len(node.operands))

    def _move(self, node: Node) -> int:
        if node.operands:
            remedy = "Write `choose run, leap`, and end the lines after each of those labels with `return`."
            raise self._shapes.error(node, "`choose` takes the numbers or names of lines", remedy)
        return token(Op.MOVE, value=self._line(node))

    def _statement(self, node: Node) -> int:
        if (routine := self._scope.routines.get(node.word)) is not None:
            self._shapes.count(node, 0, "nothing after it", "")
            return token(Op.CALL, routine)
        if (code := self._scope.instructions.get(node.word)) is None:
            raise self._mistakes.not_an_instruction(node, self.targets)
        op, count = op_of(code), len(node.operands)
        if op == Op.END and count and node.operands[0].word in ("while", "repeat"):
            raise self._shapes.error(node, "`end` stops the program, not a loop", LOOP_ENDS)
        if op == Op.SET:
            name = self._shapes.assignment(node)[0].word
            return (
                token(Op.SET_AXIS, self._scope.axes[name])
                if name in self._scope.axes
                else token(op, self._scope.variables[name])
            )
        if op in (Op.WHILE, Op.REPEAT, Op.DEFINE):
            return self._structure(node, op)
        if op in CHOICES:
            return self._choice(node, op)
        if op == Op.REPEAT_LINE:
            return token(op, self._shapes.whole_number(node, 1, MAX_WAIT))
        if op == Op.SEQUENCE:
            wanted = value_of(code)
            if count == 0:
                raise self._shapes.error(
                    node, f"`{node.word}` is empty", f"Write ({node.word} STEP STEP ...)."
                )
            if wanted not in (0, count):
                cause = f"`{node.word}` takes {wanted} steps, but has {count}"
                raise self._shapes.error(
                    node, cause, "Check the brackets, or use `progn`, which takes any number."
                )
            return token(op, value=count)
        if op == Op.WAIT:
            return token(op, value=self._shapes.whole_number(node, 1, MAX_WAIT))
        if op == Op.ACT and (action := self._vocabulary.actions[word_of(code)]).numeric:
            if count == 1 and not node.operands[0].is_number and word_of(code) < MAX_COMPUTED_ACTIONS:
                return token(Op.ACT_BY, word_of(code))
            return token(op, word_of(code), self._shapes.whole_number(node, *action.bounds))
        if op in (Op.LIGHT_ON, Op.LIGHT_OFF):
            light, lights = self._shapes.operand(node, "a light", "light0"), light_words(self._vocabulary)
            if light.word not in lights:
                remedy = f"The lights are light0 to light{len(lights) - 1}."
                raise self._shapes.error(light, f"`{light.head[:40]}` isn't a light", remedy)
            return token(op, lights[light.word])
        if op in (Op.GOTO, Op.GOSUB):
            return token(op, value=self._line(self._shapes.operand(node, "a line's number or name", "0")))
        if op == Op.IF:
            self._shapes.count(node, 3, "a condition and two branches", "CONDITION THEN ELSE")
        elif op in (Op.CHECK, Op.WAIT_UNTIL, Op.WHILE_LINE):
            self._shapes.count(node, 1, "a condition", "CONDITION")
        else:
            self._shapes.count(node, 0, "nothing after it", "")
        return code

    def _condition(self, node: Node) -> int:
        if node.word in RELATIONS:
            return self._comparison(node)
        if (code := self._scope.conditions.get(node.word)) is None:
            raise self._mistakes.not_a_condition(node)
        op = op_of(code)
        if op in (Op.AND, Op.OR):
            self._shapes.count(node, max(1, len(node.operands)), "conditions", "CONDITION CONDITION")
            return token(op, value=len(node.operands))
        if op == Op.NOT:
            self._shapes.count(node, 1, "one condition", "CONDITION")
        elif op == Op.SENSOR and (sensor := self._vocabulary.sensors[word_of(code)]).numeric:
            middle = f"{sum(sensor.bounds) / 2:g}"
            example = f"(> {sensor.name} {middle})" if self._lisp else f"{sensor.name} > {middle}"
            if node.operands:
                raise self._shapes.error(
                    node, "a comparison starts with its sign", f"Write it like {example}."
                )
            raise self._shapes.error(
                node, f"`{sensor.name}` is a number, not a yes or no", f"Compare it: {example}."
            )
        else:
            self._shapes.count(node, 0, "nothing after it", "")
        return code

    def _comparison(self, node: Node) -> int:
        self._shapes.count(node, 2, "two things to compare", "SENSOR NUMBER")
        (left, right), relation = node.operands, RELATIONS[node.word]
        sensors = [self._number_sensor(side) for side in (left, right)]
        if sensors[0] is not None and right.is_number:
            return threshold(sensors[0], relation, self._shapes.constant(right))
        if sensors[1] is not None and left.is_number:
            return threshold(sensors[1], mirrored(relation), self._shapes.constant(left))
        if sensors[0] is not None and sensors[1] is not None:
            return token(Op.COMPARE, sensors[0], sensors[1], relation)
        return token(Op.RELATION, relation=relation)

    def _number_sensor(self, node: Node) -> int | None:
        index = self._scope.sensors.get(node.word)
        return (
            index
            if index is not None and self._vocabulary.sensors[index].numeric and not node.operands
            else None
        )

    def _number(self, node: Node) -> int:
        word, count = node.word, len(node.operands)
        if node.is_number:
            return with_constant(token(Op.CONSTANT), self._shapes.constant(node))
        if word in ARITHMETIC and (count or word not in self._scope.conditions):
            operator = OPERATORS[op_of(ARITHMETIC[word])]
            is_counted = operator.value == Field.COUNT
            if count < operator.fewest or (count > 1 and not is_counted):
                wanted, operands = (
                    ("two numbers or more", ["A", "B"]) if operator.fewest > 1 else ("a number", ["A"])
                )
                infix = f"{word}({', '.join(operands)})" if word.isalpha() else f"A {word} B"
                example = f"({word} {' '.join(operands)})" if self._lisp else infix
                raise self._shapes.error(node, f"`{word}` takes {wanted}", f"Write it like {example}.")
            return with_value(ARITHMETIC[word], count * is_counted)
        for op, known in (
            (Op.READING, self._scope.sensors),
            (Op.VARIABLE, self._scope.variables),
        ):
            if word in known:
                self._shapes.count(node, 0, "nothing after it", "")
                return token(op, known[word])
        raise self._mistakes.not_a_number(node)

    def _line(self, target: Node) -> int:
        if (label := label_of(target)) not in self.targets:
            raise self._mistakes.no_line(target, self.targets)
        line, self.jumps[len(self.tokens)] = self.targets[label]
        return line
