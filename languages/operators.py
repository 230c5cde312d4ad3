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
    CONSTANT = 18
    READING = 19
    VARIABLE = 20
    ADD = 21
    SUBTRACT = 22
    MULTIPLY = 23
    DIVIDE = 24
    ABS = 25
    MIN = 26
    MAX = 27
    RELATION = 28
    SET = 29
    SET_AXIS = 30
    ACT_BY = 31
    WAIT_UNTIL = 32
    WHILE = 33
    REPEAT = 34
    DEFINE = 35
    CALL = 36
    WHILE_LINE = 37
    WEND = 38
    REPEAT_LINE = 39
    NEXT = 40
    GOSUB = 41
    RETURN = 42
    CHOOSE = 43
    CHOOSE_LINE = 44
    MOVE = 45


class Type(IntEnum):
    STATEMENT = 0
    CONDITION = 1
    NUMBER = 2
    MOVE = 3
    """A line that a BASIC-like `choose` names."""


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
    VARIABLE = auto()
    AXIS = auto()
    ROUTINE = auto()
    TIMES = auto()
    LATENESS = auto()
    """The program's `late_frames`."""
    COUNT = auto()
    """Of its operands. The last of the operator's types repeats."""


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
    fewest: int = 1
    """Of the operands, where they are counted."""

    @property
    def is_plain(self) -> bool:
        """Whether it is a statement that does its one thing and goes on, in either language."""
        return self.type == Type.STATEMENT and not self.operands and not self.only_in


_DO, _ASK, _NUM = Type.STATEMENT, Type.CONDITION, Type.NUMBER
_NO, _COUNT = Field.NOTHING, Field.COUNT
_CHOOSING = "imagine these moves, and make a safe one that ends at the least visited place"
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
    Op.CONSTANT: Operator(_NUM, "{value}", "{value}", value=Field.CONSTANT),
    Op.READING: Operator(_NUM, "{word}", "{word}", Field.SENSOR),
    Op.VARIABLE: Operator(_NUM, "{word}", "{word}", Field.VARIABLE),
    Op.ADD: Operator(_NUM, "+", " plus ", _NO, _COUNT, (_NUM,), fewest=2),
    Op.SUBTRACT: Operator(_NUM, "-", " minus ", _NO, _COUNT, (_NUM,)),
    Op.MULTIPLY: Operator(_NUM, "*", " times ", _NO, _COUNT, (_NUM,), fewest=2),
    Op.DIVIDE: Operator(_NUM, "/", " divided by ", _NO, _COUNT, (_NUM,), fewest=2),
    Op.ABS: Operator(_NUM, "abs", "the size of {0}", operands=(_NUM,)),
    Op.MIN: Operator(_NUM, "min", "the least of {all}", _NO, _COUNT, (_NUM,), fewest=2),
    Op.MAX: Operator(_NUM, "max", "the greatest of {all}", _NO, _COUNT, (_NUM,), fewest=2),
    Op.RELATION: Operator(_ASK, "{relation}", "{0} {relation} {1}", operands=(_NUM, _NUM)),
    Op.SET: Operator(_DO, "set {word}", "remember {0} as {word}", Field.VARIABLE, operands=(_NUM,)),
    Op.SET_AXIS: Operator(_DO, "set {word}", "set {word} ({about}) to {0}", Field.AXIS, operands=(_NUM,)),
    Op.ACT_BY: Operator(_DO, "{word}", "{about}: {0}", Field.ACTION, operands=(_NUM,)),
    Op.WAIT_UNTIL: Operator(_DO, "wait_until", "let frames pass until {0}", operands=(_ASK,)),
    Op.WHILE: Operator(_DO, "while", "do these for as long as {0}", _NO, _COUNT, (_ASK, _DO), "lisp", 2),
    Op.REPEAT: Operator(_DO, "repeat {word}", "do these {word} times", Field.TIMES, _COUNT, (_DO,), "lisp"),
    Op.DEFINE: Operator(_DO, "define {word}", "{word} is these steps", Field.ROUTINE, _COUNT, (_DO,), "lisp"),
    Op.CALL: Operator(_DO, "{word}", "do {word}", Field.ROUTINE, only_in="lisp"),
    Op.WHILE_LINE: Operator(_DO, "while", "loop for as long as {0}", operands=(_ASK,), only_in="basic"),
    Op.WEND: Operator(_DO, "wend", "go back to the `while`", only_in="basic"),
    Op.REPEAT_LINE: Operator(_DO, "repeat {word}", "loop {word} times", Field.TIMES, only_in="basic"),
    Op.NEXT: Operator(_DO, "next", "go back for the next pass, if one is left", only_in="basic"),
    Op.GOSUB: Operator(_DO, "gosub {value}", "do the routine at {value}", _NO, Field.LINE, only_in="basic"),
    Op.RETURN: Operator(_DO, "return", "go on after the `gosub`", only_in="basic"),
    Op.CHOOSE: Operator(_DO, "choose", _CHOOSING, Field.LATENESS, _COUNT, (_DO,), "lisp"),
    Op.CHOOSE_LINE: Operator(_DO, "choose", _CHOOSING, Field.LATENESS, _COUNT, (Type.MOVE,), "basic"),
    Op.MOVE: Operator(Type.MOVE, "{value}", "the routine at {value}", _NO, Field.LINE, only_in="basic"),
}
CHOICES = frozenset({Op.CHOOSE, Op.CHOOSE_LINE})


def mask_of(holds: Callable[[Operator], object]) -> int:
    """A column of the table as a bit for each operator, which is how compiled code reads it."""
    return sum(1 << op for op, operator in OPERATORS.items() if holds(operator))
