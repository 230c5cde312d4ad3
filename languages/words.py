"""How tokens are spelt: the languages' own words, and those that a game's vocabulary adds."""

import re
from collections.abc import Mapping, Sequence

from gpagents.games.state import MAX_COMPUTED_ACTIONS
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.languages.limits import MAX_LATE_FRAMES, MAX_MOVES, MAX_ROUTINES, MAX_VARIABLES
from gpagents.languages.operators import CHOICES, OPERATORS, Field, Op, Type
from gpagents.languages.program import (
    MAX_DECIDE_EVERY,
    MAX_STEPS_PER_FRAME,
    MAX_TOKENS,
    MAX_WAIT,
    Language,
    Names,
)
from gpagents.languages.tokens import (
    MAX_DIGITS,
    Relation,
    constant_of,
    op_of,
    places_of,
    relation_of,
    token,
    value_of,
    word_of,
)

FORMAT = 1
COMMENT_MARKS: Mapping[Language, str] = {"lisp": ";", "basic": "#"}
HEADERS = {
    "steps_per_frame": MAX_STEPS_PER_FRAME,
    "decide_every": MAX_DECIDE_EVERY,
    "late_frames": MAX_LATE_FRAMES,
}
"""Each with its highest value."""

SIGNS = ("<", "<=", ">", ">=", "=", "!=")
"""By `Relation`."""
RELATIONS = dict(zip(SIGNS, Relation, strict=True)) | {"==": Relation.EQUAL, "<>": Relation.UNEQUAL}
CONNECTIVES = {"not": token(Op.NOT), "and": token(Op.AND), "or": token(Op.OR)}
KEYWORDS: Mapping[Language, Mapping[str, int]] = {
    "lisp": {
        "if": token(Op.IF),
        "prog2": token(Op.SEQUENCE, value=2),
        "prog3": token(Op.SEQUENCE, value=3),
        "progn": token(Op.SEQUENCE),
    },
    "basic": {"check": token(Op.CHECK), "goto": token(Op.GOTO), "end": token(Op.END)},
}
_STRUCTURE = {"wait_until": token(Op.WAIT_UNTIL)}
STRUCTURE: Mapping[Language, Mapping[str, int]] = {
    "lisp": _STRUCTURE
    | {
        "set": token(Op.SET),
        "while": token(Op.WHILE),
        "repeat": token(Op.REPEAT),
        "define": token(Op.DEFINE),
        "choose": token(Op.CHOOSE),
    },
    "basic": _STRUCTURE
    | {"let": token(Op.SET), "while": token(Op.WHILE_LINE), "repeat": token(Op.REPEAT_LINE)}
    | {"choose": token(Op.CHOOSE_LINE)}
    | {name.name.lower(): token(name) for name in (Op.WEND, Op.NEXT, Op.GOSUB, Op.RETURN)},
}
ARITHMETIC = {
    operator.spelling: token(op)
    for op, operator in OPERATORS.items()
    if operator.type == Type.NUMBER and operator.operands
}
"""A game may have words of its own that are spelt like these, and those come first."""
PREFIXES = {Field.VARIABLE: "var", Field.ROUTINE: "routine"}
"""Followed by its number, the name of a variable or routine that has no other."""
MOST_NAMES = {Field.VARIABLE: MAX_VARIABLES, Field.ROUTINE: MAX_ROUTINES}
_CONSTRUCTS = (
    {Op.WHILE, Op.WHILE_LINE, Op.WEND},
    {Op.REPEAT, Op.REPEAT_LINE, Op.NEXT},
    {Op.DEFINE, Op.CALL, Op.GOSUB, Op.RETURN},
)
RESERVED = {*HEADERS, *CONNECTIVES, *KEYWORDS["lisp"], *KEYWORDS["basic"], "rem"}
"""No game may use these as words."""


def instruction_words(vocabulary: Vocabulary) -> dict[str, int]:
    """What a program can do in this game, each as a token that still lacks its argument."""
    words = {action.name: token(Op.ACT, index) for index, action in enumerate(vocabulary.actions)}
    for index, control in enumerate(vocabulary.controls):
        words[f"start_{control.name}"] = token(Op.START, index)
        words[f"stop_{control.name}"] = token(Op.STOP, index)
    if vocabulary.waits:
        words["wait"] = token(Op.WAIT)
    if vocabulary.lights:
        words |= {"light_on": token(Op.LIGHT_ON), "light_off": token(Op.LIGHT_OFF)}
    return words


def hidden_operators(vocabulary: Vocabulary) -> set[int]:
    """Those that nothing may write, in either language, since the game has taken a word that they need."""
    actions = {action.name for action in vocabulary.actions}
    hidden = {op_of(code) for words in STRUCTURE.values() for word, code in words.items() if word in actions}
    names = [*actions, *vocabulary.sensor_ids, *(axis.name for axis in vocabulary.axes)]
    for field in PREFIXES:
        if any(number_in(name, field) is not None for name in names):
            hidden |= {op for op, operator in OPERATORS.items() if operator.word == field}
    hidden |= {Op.SET_AXIS} if actions & {"set", "let"} else set()
    hidden |= set() if vocabulary.can_imagine else CHOICES
    return hidden.union(*(construct for construct in _CONSTRUCTS if construct & hidden))


def number_in(name: str, field: Field) -> int | None:
    """Of a name such as `var3`, which stands for that very variable."""
    found = re.fullmatch(f"{PREFIXES[field]}(0|[1-9][0-9]{{0,3}})", name)
    return int(found[1]) if found and int(found[1]) < MOST_NAMES[field] else None


def light_words(vocabulary: Vocabulary) -> dict[str, int]:
    return {f"light{index}": index for index in range(vocabulary.lights)}


def condition_words(vocabulary: Vocabulary) -> dict[str, int]:
    """The sensors and lights, each as a token."""
    lights = {name: token(Op.LIGHT, index) for name, index in light_words(vocabulary).items()}
    return {name: token(Op.SENSOR, index) for name, index in vocabulary.sensor_ids.items()} | lights


def field_text(
    field: Field, number: int, code: int, vocabulary: Vocabulary, names: Names | None = None
) -> str:
    """How a token's word or value is written."""
    match field:
        case Field.VARIABLE | Field.ROUTINE:
            return (names or {}).get((field, number), f"{PREFIXES[field]}{number}")
        case Field.CONTROL | Field.ACTION | Field.SENSOR | Field.AXIS:
            return declared_words(field, vocabulary)[number].name
        case Field.LIGHT:
            return f"light{number}"
        case Field.CONSTANT:
            return f"{constant_of(code):f}"
        case Field.ARGUMENT if not vocabulary.actions[word_of(code)].numeric:
            return ""
    return str(number)


def declared_words(field: Field, vocabulary: Vocabulary) -> Sequence[Word]:
    """The game's words that a field of this kind chooses from, if any."""
    words = {
        Field.CONTROL: vocabulary.controls,
        Field.ACTION: vocabulary.actions,
        Field.SENSOR: vocabulary.sensors,
        Field.AXIS: vocabulary.axes,
    }
    return words.get(field, ())


def spell(code: int, vocabulary: Vocabulary, names: Names | None = None) -> tuple[str, ...]:
    """A token's word and its arguments, in prefix order and without its children."""
    operator, value = OPERATORS[op_of(code)], value_of(code)
    if op_of(code) == Op.SEQUENCE and value in (2, 3):
        return (f"prog{value}",)
    text = operator.spelling.format(
        word=field_text(operator.word, word_of(code), code, vocabulary, names),
        value=field_text(operator.value, value, code, vocabulary),
        relation=SIGNS[relation_of(code)],
    )
    return tuple(text.split())


def is_sound(code: int, vocabulary: Vocabulary) -> bool:
    """Whether a token of unknown origin is one of this game. Compiled code trusts what it is given."""

    def fits(field: Field, number: int) -> bool:
        match field:
            case Field.NOTHING:
                return number == 0
            case Field.ACTION if op_of(code) == Op.ACT_BY:
                return (
                    number < min(len(vocabulary.actions), MAX_COMPUTED_ACTIONS)
                    and vocabulary.actions[number].numeric
                )
            case Field.VARIABLE | Field.ROUTINE:
                return number < MOST_NAMES[field]
            case Field.LATENESS:
                return vocabulary.can_imagine and number <= MAX_LATE_FRAMES and value_of(code) <= MAX_MOVES
            case Field.COUNT:
                return OPERATORS[op_of(code)].fewest <= number <= MAX_TOKENS
            case Field.CONTROL | Field.ACTION | Field.SENSOR | Field.AXIS:
                return 0 <= number < len(declared_words(field, vocabulary))
            case Field.LIGHT:
                return 0 <= number < vocabulary.lights
            case Field.ARGUMENT:
                low, high = vocabulary.actions[word_of(code)].bounds
                return bool(low <= number <= high)
            case Field.CONSTANT:
                return abs(number) < 10**MAX_DIGITS and places_of(code) <= MAX_DIGITS
        return (0 if field == Field.LINE else 1) <= number <= max(MAX_WAIT, MAX_TOKENS)

    operator = OPERATORS.get(op_of(code))
    return bool(
        operator
        and relation_of(code) < len(Relation)
        and fits(operator.word, word_of(code))
        and fits(operator.value, value_of(code))
    )
