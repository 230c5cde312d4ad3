"""Remembering what a call resolves to, while an entry point compiles.

Numba tries every template of a function, `+` included, at each call and in each round of inference. It also
compiles a callee again for every caller whose options differ at all.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core.targetconfig import ConfigStack
from numba.core.types.functions import BaseFunction

_FUNCTIONS: Any = BaseFunction
_resolve = _FUNCTIONS.get_call_type
_known: dict[tuple[Any, ...], tuple[Any, Any]] = {}


def _resolve_once(function: Any, context: Any, arguments: Any, keywords: Any) -> Any:
    caller = ConfigStack.top_or_none()
    if keywords or caller is None:
        return _resolve(function, context, arguments, keywords)
    # Of the options that a callee inherits, only these change what it does.
    key = function, context, tuple(arguments), caller.nrt, caller.error_model, bool(caller.fastmath)
    if key not in _known:
        signature = _resolve(function, context, arguments, keywords)
        _known[key] = signature, function._impl_keys[signature.args]
    signature, implementation = _known[key]
    function._impl_keys[signature.args] = implementation
    return signature


@contextmanager
def calls_remembered() -> Iterator[None]:
    """Use it only under Numba's compiler lock, so that no other compilation is affected."""
    before, _FUNCTIONS.get_call_type = _FUNCTIONS.get_call_type, _resolve_once
    try:
        yield
    finally:
        _FUNCTIONS.get_call_type = before
