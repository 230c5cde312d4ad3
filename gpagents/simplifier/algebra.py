"""Folding arithmetic and comparisons. That isn't exact in floating point, so playing checks the result."""

import math
import operator
from collections.abc import Sequence
from functools import partial

from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import constant_of, is_number, mirrored, relation_of, token
from gpagents.simplifier.forms import Node, canonical_node, constant, flat, nodes

Sum = dict[tuple[Node, ...], float]
"""Each product of factors with its coefficient. The empty product holds the constant term."""

_HOLDS = (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne)
"""By `Relation`."""


def _node(op: Op, children: Sequence[Node]) -> Node:
    return Node(token(op, value=len(children)), tuple(children))


def _joined(op: Op, children: Sequence[Node]) -> Node:
    return children[0] if len(children) == 1 else _node(op, children)


def _length(node: Node) -> int:
    return sum(1 for _ in node.tokens())


def _value(node: Node) -> float | None:
    return float(constant_of(node.code)) if node.op == Op.CONSTANT else None


def _sum_of(parts: Sequence[tuple[float, Node]]) -> Sum:
    """The terms of a weighted sum of numbers that are folded already."""
    terms: Sum = {}
    pending = list(reversed(parts))
    while pending:
        weight, node = pending.pop()
        if node.op in (Op.ADD, Op.SUBTRACT):
            sign = 1 if node.op == Op.ADD else -1
            pending += [(sign * weight, child) for child in node.children[:0:-1]]
            pending.append((weight if node.children[1:] else -weight, node.children[0]))
            continue
        scale, factors = _product_of([node])
        key = next((known for known in terms if factors[1:] and sorted(known) == sorted(factors)), factors)
        terms[key] = terms.get(key, 0) + weight * scale
    return {factors: weight for factors, weight in terms.items() if _value(constant(weight))}


def _product_of(parts: Sequence[Node]) -> tuple[float, tuple[Node, ...]]:
    scale, factors, pending = 1.0, [], list(reversed(parts))
    while pending:
        node = pending.pop()
        if (value := _value(node)) is not None:
            scale = min(max(scale * value, -1e100), 1e100)
        elif node.op == Op.MULTIPLY or (node.op == Op.SUBTRACT and len(node.children) == 1):
            scale *= 1 if node.op == Op.MULTIPLY else -1
            pending += reversed(node.children)
        else:
            factors.append(node)
    return scale, tuple(factors)


def _term(weight: float, factors: Sequence[Node]) -> Node:
    if not factors or not weight:
        return constant(weight)
    if weight == -1 and len(factors) == 1:
        return _node(Op.SUBTRACT, factors)
    return _joined(Op.MULTIPLY, factors if weight == 1 else [constant(weight), *factors])


def _written(terms: Sum, is_infix: bool) -> Node:
    """With subtractions for negative terms, unless that costs a Lisp-like program a node."""
    ordered = sorted(terms.items(), key=lambda term: not term[0])
    if len(ordered) < 2:
        return _term(ordered[0][1], ordered[0][0]) if ordered else constant(0)
    added = [_term(weight, factors) for factors, weight in ordered if weight > 0]
    taken = [_term(-weight, factors) for factors, weight in ordered if weight < 0]
    signed = [_term(weight, factors) for factors, weight in ordered]
    if not taken:
        return _node(Op.ADD, added)
    if not added:
        options = [_node(Op.SUBTRACT, [signed[0], *taken[1:]]), _node(Op.SUBTRACT, [_node(Op.ADD, taken)])]
    else:
        options = [_node(Op.SUBTRACT, [_joined(Op.ADD, added), *taken])]
    return min(options if is_infix else [*options, _node(Op.ADD, signed)], key=_length)


def _product(scale: float, parts: Sequence[Node], is_infix: bool) -> Node:
    own, factors = _product_of(parts)
    whole = _term(scale * own, factors)
    if len(factors) != 1:
        return whole
    return min(_written(_sum_of([(scale * own, factors[0])]), is_infix), whole, key=_length)


def _quotient(node: Node, is_infix: bool) -> Node:
    first, *rest = node.children
    divisor = math.prod(value for one in rest if (value := _value(one)) is not None)
    others = [one for one in rest if one.op != Op.CONSTANT]
    if not divisor or _value(first) == 0:
        return constant(0)
    kept = _joined(Op.DIVIDE, [first, *([constant(divisor)] if divisor != 1 else []), *others])
    return min(kept, _joined(Op.DIVIDE, [_product(1 / divisor, [first], is_infix), *others]), key=_length)


def _extreme(node: Node) -> Node:
    parts = [one for child in node.children for one in (child.children if child.op == node.op else [child])]
    values = [value for one in parts if (value := _value(one)) is not None]
    bound = [constant(min(values) if node.op == Op.MIN else max(values))] if values else []
    return _joined(Op(node.op), [*dict.fromkeys(one for one in parts if one.op != Op.CONSTANT), *bound])


def _magnitude(node: Node) -> Node:
    scale, factors = _product_of(node.children)
    inner = _term(abs(scale), factors)
    return inner if inner.op in (Op.CONSTANT, Op.ABS) else Node(node.code, (inner,))


def _comparison(node: Node, program: Program) -> Node:
    """As it is, or with all constants on the right and the first coefficient divided out."""
    terms = _sum_of([(1, node.children[0]), (-1, node.children[1])])
    bound, options, is_infix = -terms.pop((), 0), [node], program.language == "basic"
    for scale in (1, next(iter(terms.values()), 1)):
        code = token(Op.RELATION, relation=(mirrored if scale < 0 else int)(relation_of(node.code)))
        scaled = {factors: weight / scale for factors, weight in terms.items()}
        options.append(Node(code, (_written(scaled, is_infix), constant(bound / scale))))
        left, right = ({one: way * w for one, w in scaled.items() if way * w > 0} for way in (1, -1))
        right |= {(): bound / scale} if bound else {}
        options.append(Node(code, (_written(left, is_infix), _written(right, is_infix))))
    return min((canonical_node(one, program.vocabulary) for one in options), key=_length)


def _truth(node: Node) -> bool | None:
    """Of a folded condition that never changes."""
    if node.op == Op.NOT:
        return None if (inner := _truth(node.children[0])) is None else not inner
    if node.op == Op.RELATION and all(child.op == Op.CONSTANT for child in node.children):
        return bool(_HOLDS[relation_of(node.code)](*(constant_of(child.code) for child in node.children)))
    return None


def _connective(node: Node) -> Node:
    for child in node.children:
        if _truth(child) == (node.op == Op.OR):
            return child
    return _joined(Op(node.op), [one for one in node.children if _truth(one) is None] or node.children[:1])


def _folded_node(node: Node, program: Program) -> Node:
    is_infix = program.language == "basic"
    match node.op:
        case Op.ADD | Op.SUBTRACT:
            return _written(_sum_of([(1, node)]), is_infix)
        case Op.MULTIPLY:
            return _product(1, node.children, is_infix)
        case Op.DIVIDE:
            return _quotient(node, is_infix)
        case Op.MIN | Op.MAX:
            return _extreme(node)
        case Op.ABS:
            return _magnitude(node)
        case Op.RELATION:
            return _comparison(node, program)
        case Op.AND | Op.OR:
            return _connective(node)
        case Op.IF if (holds := _truth(node.children[0])) is not None:
            return node.children[1 if holds else 2]
    return canonical_node(node, program.vocabulary)


def folded(tokens: Sequence[int], program: Program) -> tuple[int, ...]:
    """Whole trees in the language and vocabulary of `program`, with their algebra folded."""
    if not any(map(is_number, tokens)):
        return tuple(tokens)
    return flat(nodes(tokens, partial(_folded_node, program=program)))
