"""Operators on Lisp-like programs."""

from typing import NamedTuple

from gpagents.games.compiling import allocating, compiled
from gpagents.languages.operators import Op
from gpagents.languages.tokens import (
    arity_of,
    is_condition,
    is_number,
    nodes_of,
    op_of,
    parent_of,
    subtree_end,
    with_op,
    with_value,
)
from gpagents.program_search.variation.token_tables import (
    STATEMENT,
    TEST,
    Code,
    Style,
    TokenTables,
    alone,
    below,
    can_ask,
    can_press,
    chance,
    drawn,
    joined,
    negated,
    press,
    spliced,
    spot,
    tweaked,
    widened,
)

_IF, _SEQUENCE, _NOT = Op.IF.value, Op.SEQUENCE.value, Op.NOT.value
_BLOCKS = sum(1 << op for op in (Op.SEQUENCE, Op.WHILE, Op.REPEAT, Op.DEFINE))
"""Operators that do a row of statements."""
_BRANCHES_GROWN, _BRANCHES_ADDED, _BRANCHES_RECEIVED, _BESIDE = 45, 50, 35, 40
"""In percent: how often a new statement goes under a condition, and a received one beside the old."""
_SPROUT = 8
_EXCEPTIONS = 60
"""In percent: how often a rule's condition gains an exception, rather than a test at any depth."""
_TWEAK, _ADD, _WIDEN, _REMOVE = 13, 35, 62, 83
"""A draw below 100 picks the last kind of mutation that it reaches. Below them all, a subtree is regrown."""
_RULE_CHANGES = (_TWEAK, _TWEAK, _WIDEN, _WIDEN, _WIDEN, _WIDEN, _REMOVE, _ADD)


class Trees(NamedTuple):
    tables: TokenTables


@allocating
def size(language: Trees, tree: Code) -> int:
    nodes = 0
    for code in tree:
        nodes += nodes_of(code, language.tables.takes_argument)
    return nodes


@allocating
def _subtree(tree: Code, at: int) -> Code:
    return tree[at : subtree_end(tree, at)]


@allocating
def _replaced(tree: Code, at: int, subtree: Code) -> Code:
    return spliced(tree, at, subtree_end(tree, at), subtree)


@allocating
def _regrouped(tree: Code, group: int, children: int, at: int, end: int) -> Code:
    """Without `tree[at:end]`, and with this many more children in `group`."""
    tree = spliced(tree, at, end, tree[:0])
    tree[group] = with_value(tree[group], arity_of(tree[group]) + children)
    return tree


@compiled
def _alike(first: Code, second: Code) -> bool:
    same = len(first) == len(second)
    for at in range(len(first) if same else 0):
        same &= first[at] == second[at]
    return same


@allocating
def _folded(tree: Code, at: int) -> Code:
    """The `if` at `at` without equal arms, a `not`, or its own question asked again at once."""
    condition = _subtree(tree, at + 1)
    yes = at + 1 + len(condition)
    no = subtree_end(tree, yes)
    if _alike(tree[yes:no], _subtree(tree, no)):
        return _replaced(tree, at, tree[yes:no])
    if op_of(condition[0]) == _NOT:
        swapped = joined(condition[1:], joined(_subtree(tree, no), tree[yes:no]))
        return spliced(tree, at + 1, subtree_end(tree, at), swapped)
    for arm in (no, yes):
        first = arm + (op_of(tree[arm]) == _SEQUENCE)
        if op_of(tree[first]) == _IF and _alike(condition, _subtree(tree, first + 1)):
            taken = first + 1 + len(condition)
            return _replaced(tree, first, _subtree(tree, taken if arm == yes else subtree_end(tree, taken)))
    return tree


@allocating
def _without_not(tree: Code, at: int) -> Code:
    """The `not` at `at` cancelled against another, or moved inwards if that is shorter."""
    inner = _subtree(tree, at + 1)
    if op_of(inner[0]) == _NOT:
        return _replaced(tree, at, inner[1:])
    if op_of(inner[0]) != Op.AND and op_of(inner[0]) != Op.OR:
        return tree
    flipped, child = alone(with_op(inner[0], Op.OR.value if op_of(inner[0]) == Op.AND else Op.AND.value)), 1
    while child < len(inner):
        flipped, child = joined(flipped, negated(_subtree(inner, child))), subtree_end(inner, child)
    return _replaced(tree, at, flipped) if len(flipped) <= len(inner) else tree


@allocating
def _without_repeat(tree: Code, at: int) -> Code:
    """The `and` or `or` at `at` with one test less, if it has that test twice."""
    first, end = at + 1, subtree_end(tree, at)
    while first < end:
        second = following = subtree_end(tree, first)
        while second < end:
            if _alike(tree[first:following], _subtree(tree, second)):
                return _regrouped(tree, at, -1, second, subtree_end(tree, second))
            second = subtree_end(tree, second)
        first = following
    return tree


@allocating
def _shortened(tree: Code, at: int) -> Code:
    op = op_of(tree[at])
    if op == _IF:
        return _folded(tree, at)
    if op == _NOT:
        return _without_not(tree, at)
    if op != _SEQUENCE and op != Op.AND and op != Op.OR:
        return tree
    parent, children = parent_of(tree, at), arity_of(tree[at])
    if parent >= 0 and (_BLOCKS if op == _SEQUENCE else 1 << op) >> op_of(tree[parent]) & 1:
        return _regrouped(tree, parent, children - 1, at, at + 1)
    if children == 1:
        return spliced(tree, at, at + 1, tree[:0])
    return tree if op == _SEQUENCE else _without_repeat(tree, at)


@allocating
def tidied(language: Trees, tree: Code) -> Code:
    """The same behaviour in fewer nodes, so that search doesn't score one program in many spellings."""
    at = len(tree) - 1
    while at >= 0:
        length = len(tree)
        if arity_of(tree[at]):
            tree = _shortened(tree, at)
        at = subtree_end(tree, at) - 1 if len(tree) < length else at - 1
    return tree


@allocating
def _with_statement(tables: TokenTables, tree: Code, at: int, new: Code, branch_percent: int) -> Code:
    """With `new` before or after the statement at `at`, or in its place under some condition."""
    old, branches = _subtree(tree, at), can_ask(tables) and chance(tables, branch_percent)
    head = joined(alone(_IF), drawn(tables, TEST)) if branches else alone(with_value(_SEQUENCE, 2))
    pair = joined(new, old) if chance(tables, 65 if branches else 50) else joined(old, new)
    return _replaced(tree, at, joined(head, pair))


@allocating
def _type_of(code: int) -> int:
    """A definition is of a type of its own, as it can stand only beside the main tree."""
    return is_condition(code) + 2 * is_number(code) + 3 * (op_of(code) == Op.DEFINE)


@allocating
def _node_of_type(tables: TokenTables, tree: Code, like: int) -> int:
    """A random node of the same type as the token `like`, or -1."""
    first = below(tables, len(tree))
    for step in range(len(tree)):
        if _type_of(tree[(first + step) % len(tree)]) == _type_of(like):
            return (first + step) % len(tree)
    return -1


@allocating
def _grown(tables: TokenTables, max_size: int) -> Code:
    leaves = 1 + below(tables, (min(max_size, 24) + 1) // 2)
    tree = drawn(tables, STATEMENT)
    if leaves >= 3 and can_press(tables) and chance(tables, 30):
        tree, leaves = joined(alone(with_value(_SEQUENCE, 3)), press(tables)), leaves - 2
    for _ in range(leaves - 1):
        at = _node_of_type(tables, tree, tree[0])
        tree = _with_statement(tables, tree, at, drawn(tables, STATEMENT), _BRANCHES_GROWN)
    return tree


@compiled
def _is_switch(code: int) -> bool:
    return op_of(code) == Op.START or op_of(code) == Op.STOP


@allocating
def _rule(tables: TokenTables) -> Code:
    """A control that is held while a condition holds, or else a choice between two statements."""
    yes = drawn(tables, STATEMENT)
    for _ in range(8):
        yes = yes if _is_switch(yes[0]) or op_of(yes[0]) == Op.ACT else drawn(tables, STATEMENT)
    if not can_ask(tables) or chance(tables, 20):
        return yes
    no = alone(with_op(yes[0], Op.STOP.value if op_of(yes[0]) == Op.START else Op.START.value))
    no = no if _is_switch(yes[0]) else drawn(tables, STATEMENT)
    condition = drawn(tables, TEST)
    condition = widened(tables, condition) if chance(tables, 40) else condition
    return joined(joined(alone(_IF), condition), joined(yes, no))


@allocating
def newcomer(language: Trees, max_size: int) -> Code:
    if language.tables.style != Style.RULES:
        return _grown(language.tables, max_size)
    count = 1 + below(language.tables, 3)
    tree = alone(with_value(_SEQUENCE, count))
    for _ in range(count):
        tree = joined(tree, _rule(language.tables))
    return tree


@allocating
def _without(tree: Code, at: int) -> Code:
    parent = parent_of(tree, at)
    if parent < 0:
        return tree
    if op_of(tree[parent]) == _IF:
        yes = subtree_end(tree, parent + 1)
        return _replaced(tree, parent, _subtree(tree, subtree_end(tree, yes) if at == yes else yes))
    if op_of(tree[parent]) == Op.WHILE and (at == parent + 1 or arity_of(tree[parent]) == 2):
        return _replaced(tree, parent, _subtree(tree, subtree_end(tree, parent + 1)))
    if arity_of(tree[parent]) == 1:
        fits = _type_of(tree[parent]) == _type_of(tree[at])
        return _replaced(tree, parent, _subtree(tree, at)) if fits else tree
    return _regrouped(tree, parent, -1, at, subtree_end(tree, at))


@allocating
def crossed(language: Trees, tree: Code, donor: Code) -> Code:
    """With a subtree of the donor in place of one of its own, or beside it."""
    tables = language.tables
    at = below(tables, len(tree))
    if tables.style == Style.RULES:
        at = max(_node_of_type(tables, tree, Op.SENSOR.value), 0)
    source = _node_of_type(tables, donor, tree[at])
    if source < 0:
        return tree
    if _type_of(tree[at]) == STATEMENT and chance(tables, _BESIDE):
        return _with_statement(tables, tree, at, _subtree(donor, source), _BRANCHES_RECEIVED)
    return _replaced(tree, at, _subtree(donor, source))


@allocating
def _condition_of_a_rule(tables: TokenTables, tree: Code) -> int:
    """Of a random `if`, or -1. A short rule is as likely as a long one, as it has more to gain."""
    chosen, seen = -1, 0
    for at in range(len(tree)):
        if op_of(tree[at]) == _IF:
            seen += 1
            chosen = chosen if below(tables, seen) else at + 1
    return chosen


@allocating
def _with_exception(tables: TokenTables, tree: Code, at: int) -> Code:
    """A rule's condition, or less often the one at `at`, is overruled where up to three tests all hold.

    One random test holds about half of the time, and so often spoils a good rule. Two seldom both hold.
    """
    whole = _condition_of_a_rule(tables, tree)
    at = whole if whole >= 0 and chance(tables, 75) else at
    count = 1 + chance(tables, 70) + chance(tables, 20)
    case = alone(with_value(Op.AND.value, count))
    for _ in range(count):
        own = _subtree(tree, _node_of_type(tables, tree, tree[at]))
        test = own if len(own) == 1 and chance(tables, 20) else drawn(tables, TEST)
        case = joined(case, negated(test) if chance(tables, 35) else test)
    holds = chance(tables, 50)
    group = alone(with_value(Op.OR.value if holds else Op.AND.value, 2))
    return _replaced(tree, at, joined(joined(group, case if holds else negated(case)), _subtree(tree, at)))


@allocating
def mutated(language: Trees, tree: Code, focus: int) -> Code:
    """With one change of a random kind."""
    tables = language.tables
    at, kind = spot(tables, len(tree), focus), below(tables, 100)
    if tables.style == Style.RULES:
        at, kind = (
            _node_of_type(tables, tree, Op.SENSOR.value),
            _RULE_CHANGES[below(tables, len(_RULE_CHANGES))],
        )
        if at < 0 or kind == _ADD:
            at = _node_of_type(tables, tree, _IF)
            while parent_of(tree, at) >= 0 and not _BLOCKS >> op_of(tree[parent_of(tree, at)]) & 1:
                at = parent_of(tree, at)
            return (
                _without(tree, at)
                if chance(tables, 35)
                else _with_statement(tables, tree, at, _rule(tables), 0)
            )
        if kind == _WIDEN and can_ask(tables) and chance(tables, _EXCEPTIONS):
            return _with_exception(tables, tree, at)
    # Expressions change in `rewriting`, which costs no compiling. Here they go with what holds them.
    while is_number(tree[at]):
        at -= 1
    at += op_of(tree[at]) == Op.DEFINE
    asks = is_condition(tree[at])
    if kind >= _REMOVE:
        return _without(tree, at)
    if asks and kind >= _WIDEN and can_ask(tables):
        return _replaced(tree, at, widened(tables, _subtree(tree, at)))
    if asks or _TWEAK <= kind < _ADD:
        return tweaked(tables, tree, at)
    sprout = _grown(tables, _SPROUT if chance(tables, 65) else 1)
    return (
        _replaced(tree, at, sprout)
        if kind < _TWEAK
        else _with_statement(tables, tree, at, sprout, _BRANCHES_ADDED)
    )
