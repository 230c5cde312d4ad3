"""Taking out what can't matter: lines that nothing leads to, and variables that nothing reads."""

from gpagents.languages.operators import Op
from gpagents.languages.program import Program
from gpagents.languages.tokens import op_of, split_trees, token, word_of
from gpagents.simplifier.forms import Node, flat, nodes
from gpagents.simplifier.listings import reachable, spliced

BLOCKS = {Op.SEQUENCE: 0, Op.REPEAT: 0, Op.DEFINE: 0, Op.WHILE: 1}
"""The Lisp-like operators that run steps in order, each with the number of operands before its steps."""


def recounted(code: int, count: int) -> int:
    """The token with another number of operands."""
    return token(op_of(code), word_of(code), count)


def block(code: int, children: list[Node]) -> Node:
    if op_of(code) == Op.SEQUENCE and len(children) == 1:
        return children[0]
    return Node(recounted(code, len(children)), tuple(children))


def without_dead_code(program: Program) -> tuple[int, ...]:
    """Without the lines that nothing leads to. `sound` drops Lisp-like routines that nothing calls."""
    if program.language == "lisp":
        return program.tokens
    lines = split_trees(program.tokens)
    return spliced(lines, dict.fromkeys(set(range(len(lines))) - reachable(lines), (1, ())))


def without_unread_variables(program: Program) -> tuple[int, ...]:
    """Setting a variable takes a step, so this may change the program's timing."""
    read = {word_of(code) for code in program.tokens if op_of(code) == Op.VARIABLE}

    def is_idle(code: int) -> bool:
        return op_of(code) == Op.SET and word_of(code) not in read

    def change(node: Node) -> Node:
        kept = [child for child in node.children if not is_idle(child.code)]
        return block(node.code, kept) if node.op in BLOCKS and len(kept) > BLOCKS[Op(node.op)] else node

    if program.language == "lisp":
        return flat(nodes(program.tokens, change))
    lines = split_trees(program.tokens)
    return spliced(lines, {at: (1, ()) for at, line in enumerate(lines) if is_idle(line[0])})
