"""Checks on what follows a word, which need no game: how many operands, and which must be plain numbers."""

from decimal import Decimal

from gpagents.errors import InputError
from gpagents.languages.syntax import Node, Source
from gpagents.languages.tokens import MAX_DIGITS


class Shapes:
    def __init__(self, source: Source) -> None:
        self._source, self._lisp = source, source.language == "lisp"

    def whole_number(self, node: Node, low: float, high: float) -> int:
        """The one operand of `node`."""
        wanted = f"a whole number from {low:.12g} to {high:.12g}"
        operand = self.operand(node, wanted, f"{min(max(low, 5), high):.0f}")
        if operand.is_number and low <= (number := Decimal(operand.word)) <= high and number == int(number):
            return int(number)
        raise self.error(operand, f"`{node.word}` can't take `{operand.head[:40]}`", f"Give {wanted}.")

    def assignment(self, node: Node) -> tuple[Node, ...]:
        """The name and the value of a `set` or a `let`."""
        parts = node.operands
        if not self._lisp:
            if parts and parts[0].word in ("and", "or"):
                raise self._source.assigns_condition(parts[0].head)
            if parts[1:]:
                remedy = "Write one `let` a line, and decimals with a point."
                raise self.error(parts[1], "`let` takes one name and one value", remedy)
            parts = parts[0].operands if parts and parts[0].word == "=" else ()
        if len(parts) != 2:
            example = "NAME NUMBER" if self._lisp else "NAME = NUMBER"
            raise self.error(node, f"`{node.word}` takes a name and a value", self.usage(node, example))
        return parts

    def constant(self, node: Node) -> Decimal:
        self.count(node, 0, "nothing after it", "")
        whole, _, fraction = node.word.lstrip("+-").partition(".")
        if len(whole.lstrip("0") + fraction.rstrip("0")) > MAX_DIGITS:
            raise self.error(node, "this number has too many digits", f"Use at most {MAX_DIGITS}.")
        return Decimal(node.word)

    def operand(self, node: Node, wanted: str, example: str) -> Node:
        self.count(node, 1, wanted, example)
        if (operand := node.operands[0]).operands:
            raise self.error(operand, f"`{node.word}` takes {wanted}", self.usage(node, example))
        return operand

    def count(self, node: Node, count: int, wanted: str, example: str) -> None:
        if self._lisp and not count and node.operands and not node.operands[0].operands:
            sign = node.operands[0]
            if sign.head.type in ("SIGN", "FACTOR"):
                raise self.error(sign, "the sign comes first", f"Write ({sign.word} {node.word[:40]} ...).")
        if len(node.operands) != count:
            at = node.operands[count].span if len(node.operands) > count else node.span
            raise self._source.error(at, f"`{node.word[:40]}` takes {wanted}", self.usage(node, example))

    def usage(self, node: Node, example: str) -> str:
        if not example:
            return f"Put steps in a row with (progn {node.word[:40]} ...)." if self._lisp else "Remove this."
        return f"Write it like ({node.word} {example})." if self._lisp else f"Write `{node.word} {example}`."

    def error(self, node: Node, cause: str, remedy: str) -> InputError:
        return self._source.error(node.head, cause, remedy)
