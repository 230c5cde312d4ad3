"""Plain-words comments for a program, from the descriptions in its game's vocabulary."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import OPERATORS, Field, Op, Type
from gpagents.languages.program import Program
from gpagents.languages.tokens import arity_of, op_of, relation_of, subtree_end, value_of, word_of
from gpagents.languages.words import declared_words, field_text

_RELATIONS = ("is under", "is at most", "is over", "is at least", "is", "isn't")
"""By `Relation`."""


def explained(program: Program) -> Program:
    """The program with a comment beside each step and test. Its own comments move above those."""
    tokens, comments = program.tokens, dict(program.comments)
    leads: dict[int, str] = {}
    for index, code in enumerate(tokens):
        operator = OPERATORS[op_of(code)]
        if operator.type != Type.STATEMENT:
            continue
        has_operand = operator.operands[:1] not in ((), (Type.STATEMENT,), (Type.MOVE,))
        end = subtree_end(tokens, index + 1) if has_operand else index + 1
        if op_of(code) == Op.IF:
            leads |= {end: "then", subtree_end(tokens, end): "otherwise"}
        label = program.labels.jumps.get(index) if program.labels else None
        text = _in_words(code, [_condition(tokens[index + 1 : end], program)], program, label)
        text = f"{leads.get(index, '')} {text}".strip()
        *above, beside = comments.get(index, [""])
        comments[index] = (*above, *([beside] if beside not in ("", text) else []), text)
    return replace(program, comments=comments)


def _about(field: Field, number: int, vocabulary: Vocabulary) -> str:
    """A word's description without the fine print, to stand inside a sentence."""
    if not (words := declared_words(field, vocabulary)):
        return ""
    text = re.split(r"[;:] |\.$", words[number].description)[0] or words[number].name
    return text[0].lower() + text[1:]


def _in_words(code: int, operands: Sequence[str], program: Program, label: str | None = None) -> str:
    operator, word, number = OPERATORS[op_of(code)], word_of(code), value_of(code)
    vocabulary = program.vocabulary
    if operator.value == Field.COUNT and operator.type != Type.STATEMENT and "{" not in operator.explanation:
        is_negation = op_of(code) == Op.SUBTRACT and number == 1
        return operator.explanation.join([""] * is_negation + [*operands]).strip()
    value = label or field_text(operator.value, number, code, vocabulary)
    text = operator.explanation.format(
        *operands,
        word=field_text(operator.word, word, code, vocabulary, program.names),
        all=" and ".join(operands),
        index=word,
        about=_about(operator.word, word, vocabulary),
        value=f"{value} ({about})" if (about := _about(operator.value, number, vocabulary)) else value,
        relation=_RELATIONS[relation_of(code)],
        s="s" * (number > 1),
    )
    return text.removesuffix(": ")


def _condition(tokens: Sequence[int], program: Program) -> str:
    stack: list[tuple[str, int]] = []
    for code in reversed(tokens):
        children = [stack.pop() for _ in range(arity_of(code))]
        parts = [f"[{text}]" if arity_of(inner) else text for text, inner in children]
        stack.append((_in_words(code, parts, program), code))
    return stack[0][0] if stack else ""
