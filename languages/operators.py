"""The operators of both languages. One row describes each, and no code may rely on their numbers' order."""

from collections.abc import Callable, Mapping
from enum import Enum, IntEnum, auto
from typing import Literal, NamedTuple

Language = Literal["lisp", "basic"]


class Op(IntEnum):
    """Checkpoints store these numbers, so they never change."""

    START = 0
    STOP = 1
    LIGHT_ON = 2
    LIGHT_OFF = 3
    ACT = 4
    WAIT = 5
    GOTO = 6
    END = 7
    SENSOR = 8
    LIGHT = 9
    THRESHOLD = 10
    COMPARE = 11
    NOT = 12
    AND = 13
    OR = 14
    CHECK = 15
    IF = 16
    SEQUENCE = 17


class Type(IntEnum):
    STATEMENT = 0
    CONDITION = 1


class Field(Enum):
    """What a token's word or value stands for."""

    NOTHING = auto()
    CONTROL = auto()
    LIGHT = auto()
    ACTION = auto()
    SENSOR = auto()
    ARGUMENT = auto()
    FRAMES = auto()
    LINE = auto()
    CONSTANT = auto()
    COUNT = auto()
    """Of its operands, which are all of one type."""


class Operator(NamedTuple):
    type: Type
    spelling: str
    """Its words in prefix order, without its operands."""
    explanation: str
    """For `--explain`. `{about}` is the game's description of the word, and `{0}` the first operand."""
    word: Field = Field.NOTHING
    value: Field = Field.NOTHING
    operands: tuple[Type, ...] = ()
    only_in: Language | None = None

    @property
    def is_plain(self) -> bool:
        """Whether it is a statement that does its one thing and goes on, in either language."""
        return self.type == Type.STATEMENT and not self.operands and not self.only_in


_DO, _ASK = Type.STATEMENT, Type.CONDITION
OPERATORS: Mapping[int, Operator] = {
    Op.START: Operator(_DO, "start_{word}", "hold {word}: {about}", Field.CONTROL),
    Op.STOP: Operator(_DO, "stop_{word}", "let go of {word}", Field.CONTROL),
    Op.LIGHT_ON: Operator(_DO, "light_on {word}", "switch light {index} on, to remember this", Field.LIGHT),
    Op.LIGHT_OFF: Operator(_DO, "light_off {word}", "switch light {index} off", Field.LIGHT),
    Op.ACT: Operator(_DO, "{word} {value}", "{about}: {value}", Field.ACTION, Field.ARGUMENT),
    Op.WAIT: Operator(_DO, "wait {value}", "let {value} frame{s} pass", value=Field.FRAMES),
    Op.GOTO: Operator(_DO, "goto {value}", "go on at line {value}", value=Field.LINE, only_in="basic"),
    Op.END: Operator(_DO, "end", "stop here, and keep holding what is held", only_in="basic"),
    Op.SENSOR: Operator(_ASK, "{word}", "{about}", Field.SENSOR),
    Op.LIGHT: Operator(_ASK, "{word}", "light {index} is on", Field.LIGHT),
    Op.THRESHOLD: Operator(
        _ASK, "{relation} {word} {value}", "{word} ({about}) {relation} {value}", Field.SENSOR, Field.CONSTANT
    ),
    Op.COMPARE: Operator(
        _ASK, "{relation} {word} {value}", "{word} ({about}) {relation} {value}", Field.SENSOR, Field.SENSOR
    ),
    Op.NOT: Operator(_ASK, "not", "it isn't so that {0}", operands=(_ASK,)),
    Op.AND: Operator(_ASK, "and", ", and ", value=Field.COUNT, operands=(_ASK,)),
    Op.OR: Operator(_ASK, "or", ", or ", value=Field.COUNT, operands=(_ASK,)),
    Op.CHECK: Operator(_DO, "check", "do the next line only if {0}", operands=(_ASK,), only_in="basic"),
    Op.IF: Operator(_DO, "if", "if {0}", operands=(_ASK, _DO, _DO), only_in="lisp"),
    Op.SEQUENCE: Operator(
        _DO, "progn", "do these in order", value=Field.COUNT, operands=(_DO,), only_in="lisp"
    ),
}


def mask_of(holds: Callable[[Operator], object]) -> int:
    """A column of the table as a bit for each operator, which is how compiled code reads it."""
    return sum(1 << op for op, operator in OPERATORS.items() if holds(operator))
