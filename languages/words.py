"""How tokens are spelt: the languages' own words, and those that a game's vocabulary adds."""

from collections.abc import Mapping

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.program import MAX_DECIDE_EVERY, MAX_STEPS_PER_FRAME, Language
from gpagents.languages.tokens import Op, Relation, constant_of, op_of, relation_of, token, value_of, word_of

FORMAT = 1
COMMENT_MARKS: Mapping[Language, str] = {"lisp": ";", "basic": "#"}
HEADERS = {"steps_per_frame": MAX_STEPS_PER_FRAME, "decide_every": MAX_DECIDE_EVERY}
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
RESERVED = {*HEADERS, *CONNECTIVES, *KEYWORDS["lisp"], *KEYWORDS["basic"], "rem"}
"""No game may use these as words."""
_OPS = tuple(Op)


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


def light_words(vocabulary: Vocabulary) -> dict[str, int]:
    return {f"light{index}": index for index in range(vocabulary.lights)}


def condition_words(vocabulary: Vocabulary) -> dict[str, int]:
    """The sensors and lights, each as a token."""
    lights = {name: token(Op.LIGHT, index) for name, index in light_words(vocabulary).items()}
    return {name: token(Op.SENSOR, index) for name, index in vocabulary.sensor_ids.items()} | lights


def spell(code: int, vocabulary: Vocabulary) -> tuple[str, ...]:
    """A token's word and its arguments, in prefix order and without its children."""
    op, word, value = _OPS[op_of(code)], word_of(code), value_of(code)
    match op:
        case Op.START | Op.STOP:
            return (f"{op.name.lower()}_{vocabulary.controls[word].name}",)
        case Op.LIGHT_ON | Op.LIGHT_OFF:
            return op.name.lower(), f"light{word}"
        case Op.ACT:
            action = vocabulary.actions[word]
            return (action.name, str(value)) if action.numeric else (action.name,)
        case Op.WAIT | Op.GOTO:
            return op.name.lower(), str(value)
        case Op.SENSOR:
            return (vocabulary.sensors[word].name,)
        case Op.LIGHT:
            return (f"light{word}",)
        case Op.THRESHOLD:
            return SIGNS[relation_of(code)], vocabulary.sensors[word].name, f"{constant_of(code):f}"
        case Op.COMPARE:
            return SIGNS[relation_of(code)], vocabulary.sensors[word].name, vocabulary.sensors[value].name
        case Op.SEQUENCE:
            return (f"prog{value}" if value in (2, 3) else "progn",)
    return (op.name.lower(),)
