"""The words of `--operators`, and the operators that each lets search write."""

from collections.abc import Collection, Mapping

from gpagents.errors import InputError, Place, suggest
from gpagents.languages.operators import OPERATORS, Op, Type

_NONE = "none"
_BRANCHES, _VARIABLES = (Op.IF, Op.CHECK), (Op.SET, Op.VARIABLE)
_ROUTINES = (Op.DEFINE, Op.CALL, Op.GOSUB, Op.RETURN)
_WORDS: Mapping[str, tuple[int, ...]] = {
    **{one.spelling: (op,) for op, one in OPERATORS.items() if one.type == Type.NUMBER and one.operands},
    **{op.name.lower(): (op,) for op in (Op.AND, Op.OR, Op.NOT, Op.GOTO, Op.WAIT_UNTIL)},
    "if": _BRANCHES,
    "check": _BRANCHES,
    "set": _VARIABLES,
    "let": _VARIABLES,
    "while": (Op.WHILE, Op.WHILE_LINE, Op.WEND),
    "repeat": (Op.REPEAT, Op.REPEAT_LINE, Op.NEXT),
    "define": _ROUTINES,
    "gosub": _ROUTINES,
    "choose": (Op.CHOOSE, Op.CHOOSE_LINE),
    _NONE: (),
}
"""A word of either language stands for its counterpart too. What no word covers is always allowed."""


def operator_words(given: object, place: Place) -> tuple[str, ...]:
    """From a list of words, or from text with commas or spaces between them."""
    text = ",".join(map(str, given)) if isinstance(given, list | tuple | set | frozenset) else str(given)
    words = sorted(set(text.lower().replace(",", " ").split()))
    for word in words:
        if word not in _WORDS:
            raise InputError(place, f"`{word[:40]}` is no operator that can be chosen", suggest(word, _WORDS))
    return tuple(words) or (_NONE,)


def forbidden_operators(words: Collection[str] | None) -> frozenset[int]:
    """None allows them all."""
    allowed = {op for word in (_WORDS if words is None else words) for op in _WORDS[word]}
    return frozenset(op for ops in _WORDS.values() for op in ops) - allowed
