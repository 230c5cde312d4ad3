"""Users' own primitives. Each is kept as the text of an expression over its arguments `a`, `b` and so on.

A Python function is called once with symbols in place of numbers, which record what is done to them. So a
program that uses it holds plain arithmetic, and needs no Python to be run, exported or bred further.
"""

import builtins
import inspect
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partialmethod
from numbers import Real
from types import FunctionType
from typing import Any, NoReturn

from gpagents.errors import InputError, Place
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.languages.operators import Op
from gpagents.languages.parser import parse
from gpagents.languages.tokens import constant_of, constant_token, op_of, word_of

_ARGUMENTS = "abcdef"
_ALGEBRA = Vocabulary("a primitive", tuple(Word("", 0, 1, name=name) for name in _ARGUMENTS), lights=0)
_MOST_TOKENS, _HIGHEST_POWER, _LONGEST_TEXT = 40, 8, 2000
_REMEDY = "Use only + - * /, abs, min, max and whole powers, on its arguments and on constants."


class _UntraceableError(Exception):
    """Says what the function does, to follow its name."""


class _Symbol:
    def __init__(self, text: str) -> None:
        if len(text) > _LONGEST_TEXT:
            raise _UntraceableError(f"has over {_MOST_TOKENS} operators and operands")
        self.text = text

    def _infix(self, sign: str, is_reflected: bool, other: object) -> "_Symbol":
        left, right = (other, self) if is_reflected else (self, other)
        return _Symbol(f"({_text_of(left)} {sign} {_text_of(right)})")

    __add__, __radd__ = partialmethod(_infix, "+", False), partialmethod(_infix, "+", True)
    __sub__, __rsub__ = partialmethod(_infix, "-", False), partialmethod(_infix, "-", True)
    __mul__, __rmul__ = partialmethod(_infix, "*", False), partialmethod(_infix, "*", True)
    __truediv__, __rtruediv__ = partialmethod(_infix, "/", False), partialmethod(_infix, "/", True)

    def __neg__(self) -> "_Symbol":
        return _Symbol(f"(-{self.text})")

    def __pos__(self) -> "_Symbol":
        return self

    def __abs__(self) -> "_Symbol":
        return _Symbol(f"abs({self.text})")

    def __pow__(self, power: Any) -> "_Symbol":
        if not isinstance(power, Real) or power not in range(-_HIGHEST_POWER, _HIGHEST_POWER + 1):
            raise _UntraceableError(f"takes a power that is no whole number up to {_HIGHEST_POWER}")
        product = " * ".join([self.text] * abs(math.floor(power))) or "1"
        return _Symbol(f"(1 / ({product}))" if power < 0 else f"({product})")

    def _branch(self, *_: object) -> NoReturn:
        raise _UntraceableError("compares a number or branches on it")

    __bool__ = __lt__ = __le__ = __gt__ = __ge__ = __eq__ = __ne__ = _branch

    def __float__(self) -> NoReturn:
        raise _UntraceableError("passes a number to a function that programs lack, such as `math.sin`")


def _text_of(value: object) -> str:
    if isinstance(value, _Symbol):
        return value.text
    if not isinstance(value, Real):
        raise _UntraceableError(f"gives a {type(value).__name__} where a number is needed")
    number = float(value)
    nearest = constant_of(constant_token(number)) if math.isfinite(number) else 0
    if not math.isclose(nearest, number, rel_tol=1e-3):
        raise _UntraceableError(f"uses {number:g}, which is too large or too small for a program")
    return f"({nearest:f})" if nearest < 0 else f"{nearest:f}"


def _extreme(builtin: Callable[..., Any]) -> Callable[..., Any]:
    def traced(*values: Any, **options: Any) -> Any:
        values = tuple(values[0]) if len(values) == 1 else values
        if options or len(values) < 2 or not any(isinstance(value, _Symbol) for value in values):
            return builtin(values, **options)
        return _Symbol(f"{builtin.__name__}({', '.join(map(_text_of, values))})")

    return traced


def _traceable(function: Any) -> Any:
    """A copy that finds our `min` and `max`, as do the functions that it calls. The built-in ones compare."""
    if not isinstance(function, FunctionType):
        return function

    class Scope(dict[str, Any]):
        def __missing__(self, name: str) -> Any:
            return _traceable(function.__globals__[name])

    scope = Scope(__builtins__=vars(builtins) | {"min": _extreme(min), "max": _extreme(max)})
    copy = FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _traced(function: Callable[..., Any]) -> str:
    parameters = inspect.signature(function).parameters.values()
    count = sum(one.default is one.empty and one.kind <= one.POSITIONAL_OR_KEYWORD for one in parameters)
    if not 1 <= count <= len(_ARGUMENTS):
        raise _UntraceableError(f"must take 1 to {len(_ARGUMENTS)} numbers")
    copy = _traceable(function)
    first, *others = (_text_of(copy(*map(_Symbol, _ARGUMENTS[:count]))) for _ in range(3))
    if set(others) != {first}:
        raise _UntraceableError("gives another result each time")
    return first


def body_of(name: str, text: str, place: Place | str = "primitives") -> tuple[int, ...]:
    """A primitive's tokens, in which the reading of sensor n stands for argument n."""
    remedy = "Write an expression over `a`, `b` and so on up to `f`, such as `square=a*a`."
    try:
        body = parse(f"let result = {' '.join(text.split())}", "basic", _ALGEBRA).tokens[1:]
    except InputError as error:
        raise InputError(place, f"`{name}` is no expression: {error.cause}", remedy) from None
    if not arguments_in(body) or Op.VARIABLE in map(op_of, body):
        raise InputError(place, f"`{name}` must depend on its arguments, and on nothing else", remedy)
    if len(body) > _MOST_TOKENS:
        raise InputError(place, f"`{name}` has over {_MOST_TOKENS} operators and operands", "Split it up.")
    return body


def arguments_in(body: Sequence[int]) -> int:
    return max((word_of(code) + 1 for code in body if op_of(code) == Op.READING), default=0)


def filled(body: Sequence[int], operands: Sequence[Sequence[int]]) -> tuple[int, ...]:
    parts = (operands[word_of(code)] if op_of(code) == Op.READING else (code,) for code in body)
    return tuple(code for part in parts for code in part)


def _named(given: object, place: Place) -> Iterator[tuple[str, object]]:
    if isinstance(given, Mapping):
        yield from ((str(name), one) for name, one in given.items())
        return
    for number, one in enumerate(given if isinstance(given, list | tuple) else [given], 1):
        if not callable(one):
            raise InputError(place, f"{one!r:.40} is no function", "Give functions, or expressions by name.")
        name = getattr(one, "__name__", "")
        yield name if name.isidentifier() else f"primitive{number}", one


def primitive_texts(given: object, place: Place) -> dict[str, str]:
    """From functions, or from a mapping of names to functions or expressions."""
    texts: dict[str, str] = {}
    for name, one in _named(given, place):
        if name in texts or not name.isidentifier():
            raise InputError(place, f"`{name[:40]}` can't name a primitive", "Give each a word of its own.")
        try:
            texts[name] = _traced(one) if callable(one) else str(one)
        except _UntraceableError as error:
            raise InputError(place, f"`{name}` {error}", _REMEDY) from None
        except (TypeError, ValueError, AttributeError) as error:
            cause = f"`{name}` does something that programs can't: {error}".replace("_Symbol", "number")
            raise InputError(place, cause, _REMEDY) from error
        body_of(name, texts[name], place)
    return texts
