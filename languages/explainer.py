"""Plain-words comments for a program, from the descriptions in its game's vocabulary."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.languages.program import Program
from gpagents.languages.tokens import Op, arity_of, op_of, relation_of, subtree_end, value_of, word_of
from gpagents.languages.words import spell

_RELATIONS = ("is under", "is at most", "is over", "is at least", "is", "isn't")
"""By `Relation`."""


def explained(program: Program) -> Program:
    """The program with a comment beside each step and test. Its own comments move above those."""
    tokens, comments = program.tokens, dict(program.comments)
    leads: dict[int, str] = {}
    for index, code in enumerate(tokens):
        op = op_of(code)
        if Op.SENSOR <= op < Op.CHECK:
            continue
        if op in (Op.IF, Op.CHECK):
            end = subtree_end(tokens, index + 1)
            text = f"if {_condition(tokens[index + 1 : end], program.vocabulary)}"
            if op == Op.IF:
                leads |= {end: "then", subtree_end(tokens, end): "otherwise"}
            else:
                text = f"do the next line only {text}"
        elif op == Op.GOTO:
            text = f"go on at line {program.labels.jumps[index] if program.labels else value_of(code)}"
        else:
            text = _step(code, program.vocabulary)
        text = f"{leads.get(index, '')} {text}".strip()
        *above, beside = comments.get(index, [""])
        comments[index] = (*above, *([beside] if beside not in ("", text) else []), text)
    return replace(program, comments=comments)


def _phrase(word: Word) -> str:
    """Its description without the fine print, to stand inside a sentence."""
    text = re.split(r"[;:] |\.$", word.description)[0] or word.name
    return text[0].lower() + text[1:]


def _step(code: int, vocabulary: Vocabulary) -> str:
    word, value = word_of(code), value_of(code)
    match op_of(code):
        case Op.START:
            return f"hold {vocabulary.controls[word].name}: {_phrase(vocabulary.controls[word])}"
        case Op.STOP:
            return f"let go of {vocabulary.controls[word].name}"
        case Op.LIGHT_ON:
            return f"switch light {word} on, to remember this"
        case Op.LIGHT_OFF:
            return f"switch light {word} off"
        case Op.ACT:
            action = vocabulary.actions[word]
            return f"{_phrase(action)}: {value}" if action.numeric else _phrase(action)
        case Op.WAIT:
            return f"let {value} frame{'s' * (value > 1)} pass"
        case Op.END:
            return "stop here, and keep holding what is held"
    return "do these in order"


def _condition(tokens: Sequence[int], vocabulary: Vocabulary) -> str:
    def amount(sensor: int) -> str:
        word = vocabulary.sensors[sensor]
        return f"{word.name} ({_phrase(word)})"

    stack: list[tuple[str, int]] = []
    for code in reversed(tokens):
        op, word = op_of(code), word_of(code)
        children = [stack.pop() for _ in range(arity_of(code))]
        parts = [f"[{text}]" if inner >= Op.NOT else text for text, inner in children]
        if op == Op.SENSOR:
            text = _phrase(vocabulary.sensors[word])
        elif op == Op.LIGHT:
            text = f"light {word} is on"
        elif op < Op.NOT:
            other = amount(value_of(code)) if op == Op.COMPARE else spell(code, vocabulary)[2]
            text = f"{amount(word)} {_RELATIONS[relation_of(code)]} {other}"
        elif op == Op.NOT:
            text = f"it isn't so that {parts[0]}"
        else:
            text = f", {Op(op).name.lower()} ".join(parts)
        stack.append((text, op))
    return stack[0][0]
