"""What to say of a word that means nothing where it stands, and of loops and routines that don't fit."""

from collections.abc import Callable, Collection, Iterable, Sequence
from difflib import get_close_matches

from gpagents.errors import InputError, suggest
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.bytecode import Fault
from gpagents.languages.labels import label_of
from gpagents.languages.limits import MAX_DEPTH
from gpagents.languages.operators import Op
from gpagents.languages.program import Span
from gpagents.languages.scope import Scope
from gpagents.languages.shapes import Shapes
from gpagents.languages.syntax import OTHER_LANGUAGE, Node, Source
from gpagents.languages.tokens import op_of, word_of
from gpagents.languages.words import ARITHMETIC, HEADERS, KEYWORDS, RELATIONS, STRUCTURE, instruction_words

Others = Callable[[], Iterable[Vocabulary]]

LOOP_ENDS = "End `while` with `wend`, and `repeat` with `next`, the innermost loop first."
_PAIRS: dict[int, tuple[str, str]] = {
    Op.WHILE_LINE: ("while", "wend"),
    Op.WEND: ("wend", "while"),
    Op.REPEAT_LINE: ("repeat", "next"),
    Op.NEXT: ("next", "repeat"),
}


class Mistakes:
    def __init__(self, source: Source, scope: Scope, others: Others) -> None:
        self._source, self._scope, self._others = source, scope, others
        self._vocabulary, self._lisp = scope.vocabulary, source.language == "lisp"
        self._error = Shapes(source).error

    def not_an_instruction(self, node: Node, labels: Collection[str]) -> InputError:
        word, scope = node.word, self._scope
        if word in scope.conditions or word in RELATIONS:
            usage = "as the first part of an `if`" if self._lisp else "after `check`"
            usage += f", or assign with {self._setting('NAME')}" * (word == "=")
            return self._error(node, f"`{word}` is a condition, not something to do", f"Use it {usage}.")
        if word in HEADERS:
            return self._error(node, f"`{word}` is a header", "Move it above the program.")
        if f"start_{word}" in scope.instructions:
            return self._error(node, f"`{word}` is a control", f"Use `start_{word}` and `stop_{word}`.")
        if word in scope.axes or word in scope.variables:
            kind = "an axis" if word in scope.axes else "a variable"
            return self._error(node, f"`{word[:40]}` is {kind}", f"Write it like {self._setting(word[:40])}.")
        if word in ARITHMETIC:
            remedy = f"Keep its result with {self._setting('NAME')}."
            return self._error(node, f"`{word}` gives a number, and isn't something to do", remedy)
        if word in labels:
            return self._error(node, f"`{word[:40]}` is a label", "Put `gosub` or `goto` before it.")
        if node.is_number:
            return self._error(
                node, f"`{word[:40]}` isn't something to do", "Write (wait 5) to let frames pass."
            )
        return self._unknown(node, "instruction", [*scope.instructions, *scope.routines])

    def not_a_condition(self, node: Node) -> InputError:
        word, scope = node.word[:40], self._scope
        if node.word in ARITHMETIC or node.word in scope.variables:
            side = word if node.word in scope.variables else f"({word} ...)" if self._lisp else "..."
            example = f"(> {side} 0)" if self._lisp else f"{side} > 0"
            return self._error(node, f"`{word}` is a number, not a yes or no", f"Compare it: {example}.")
        if node.is_number or word in ("true", "false"):
            remedy = "Give a yes/no sensor or a comparison. A program starts again by itself when it ends."
            return self._error(node, f"`{word}` isn't a condition", remedy)
        if node.word in scope.instructions or node.word in scope.routines or node.word in scope.axes:
            return self._error(
                node, f"`{word}` isn't a condition", suggest(word, self._vocabulary.sensor_ids)
            )
        return self._unknown(node, "sensor", scope.conditions)

    def not_a_number(self, node: Node) -> InputError:
        word, scope = node.word, self._scope
        if word in scope.axes:
            return self._error(
                node, f"`{word}` is an axis, which can only be set", "Keep its value in a variable."
            )
        if word in scope.conditions or word in RELATIONS:
            remedy = f"Test it with `{'if' if self._lisp else 'check'}`, and set a variable to 1 or 0."
            return self._error(node, f"`{word}` gives a yes or no, not a number", remedy)
        if word in scope.instructions or word in scope.routines:
            remedy = "Give a constant, a sensor, a variable or a sum."
            return self._error(node, f"`{word[:40]}` is something to do, not a number", remedy)
        if node.operands:
            return self._error(
                node, f"there is no function `{word[:40]}`", f"Choose from: {', '.join(ARITHMETIC)}."
            )
        hint = f" A variable must be set somewhere, as in {self._setting(word[:40])}."
        return self._unknown(
            node, "sensor or variable", [*self._vocabulary.sensor_ids, *scope.variables], hint
        )

    def no_line(self, target: Node, labels: Collection[str]) -> InputError:
        label = label_of(target)
        numbers = [name for name in labels if name[0].isdigit()]
        names = [name for name in labels if not name[0].isdigit()]
        if target.is_number and numbers:
            nearest = min(numbers, key=lambda number: abs(float(number) - float(label)))
            remedy = f"Did you mean `{nearest}`, the nearest?"
        elif names:
            remedy = suggest(label, names)
        else:
            remedy = f"Start the line to go to with `{label[:40]}{'' if target.is_number else ':'}`."
        return self._error(target, f"there is no line `{label[:40]}`", remedy)

    def of_structure(self, fault: Fault, tokens: Sequence[int], at: int, spans: Sequence[Span]) -> InputError:
        """For what the linker found at the token `at`."""
        op = op_of(tokens[at])
        if fault in (Fault.UNOPENED_LOOP, Fault.UNCLOSED_LOOP):
            word, partner = _PAIRS[op]
            cause, remedy = f"this `{word}` has no `{partner}`", LOOP_ENDS
            if partner in instruction_words(self._vocabulary):
                remedy = (
                    f"In {self._vocabulary.game}, `{partner}` is an action. Loop with `check` and `goto`."
                )
        elif fault == Fault.BAD_ROUTINE:
            routine = (Op.DEFINE, word_of(tokens[at]))
            at = max(index for index, code in enumerate(tokens) if (op_of(code), word_of(code)) == routine)
            cause, remedy = (
                "a routine is defined twice, or inside a step",
                "Define each once, at the top level.",
            )
        elif calls := {Op.CALL, Op.GOSUB, Op.MOVE} & set(map(op_of, tokens)):
            cause = f"a routine can call itself, or else loops and calls lie over {MAX_DEPTH} deep here"
            remedy = "Use a loop in place of recursion."
            remedy += " See that every way through a routine ends in `return`." * (Op.CALL not in calls)
        else:
            cause, remedy = f"loops and calls lie over {MAX_DEPTH} deep here", "Nest fewer of them."
        return self._source.error(spans[at], cause, remedy)

    def _setting(self, name: str) -> str:
        return f"(set {name} 1)" if self._lisp else f"`let {name} = 1`"

    def _unknown(self, node: Node, kind: str, known: Collection[str], hint: str = "") -> InputError:
        word, game, language = node.word[:40], self._vocabulary.game, self._source.language
        if kind == "instruction" and any(
            word in words for words in (*KEYWORDS.values(), *STRUCTURE.values())
        ):
            own = ", ".join(f"`{keyword}`" for keyword in (*KEYWORDS[language], *STRUCTURE[language]))
            return self._error(
                node, f"this language has no `{word}`", f"Use {own}. {OTHER_LANGUAGE[language]}"
            )
        remedy = suggest(word, known)
        if word == "wait" and not self._vocabulary.waits:
            return self._error(node, f"{game} has no `wait`", remedy)
        if not self._vocabulary.lights and get_close_matches(
            word, ["light_on", "light_off", "light0"], cutoff=0.8
        ):
            return self._error(node, f"{game} has no lights", remedy)
        owners = [
            other.game
            for other in self._others()
            if other.game != game and (word in instruction_words(other) or word in other.sensor_ids)
        ]
        if owners:
            cause = f"`{word}` is a word of {' and '.join(owners)}, not of {game}"
            return self._error(node, cause, remedy + hint)
        return self._error(node, f"{game} has no {kind} `{word}`", remedy + hint)
