"""The words that one program may use: the language's, the game's, and its own variables and routines."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.operators import Field, Op
from gpagents.languages.program import Names, Program
from gpagents.languages.shapes import Shapes
from gpagents.languages.syntax import Node, Source
from gpagents.languages.tokens import op_of, sensors_in, word_of
from gpagents.languages.words import (
    ARITHMETIC,
    CONNECTIVES,
    HEADERS,
    KEYWORDS,
    MOST_NAMES,
    STRUCTURE,
    condition_words,
    instruction_words,
    number_in,
)

_FIRST_STEP: dict[int, int] = {
    Op.SEQUENCE: 0,
    Op.CHOOSE: 0,
    Op.IF: 1,
    Op.WHILE: 1,
    Op.REPEAT: 1,
    Op.DEFINE: 1,
}
"""For what holds steps: the operand with which they begin."""


def _axis_meant(name: str, axes: Iterable[str]) -> str | None:
    return next(iter(get_close_matches(name, list(axes), 1, 0.8)), None)


def _optional_switches(vocabulary: Vocabulary) -> dict[str, int]:
    """The instructions that start and stop the optional controls."""
    return {
        name: code
        for name, code in instruction_words(vocabulary).items()
        if op_of(code) in (Op.START, Op.STOP) and vocabulary.controls[word_of(code)].optional
    }


def readable_names(program: Program) -> Names:
    """Without those that the parser would take for words or misspellings, after an edit."""
    set_, read = (
        {word_of(code) for code in program.tokens if op_of(code) == op} for op in (Op.SET, Op.VARIABLE)
    )
    axes = [axis.name for axis in program.vocabulary.axes]
    taken = {program.vocabulary.sensors[sensor].name for sensor in sensors_in(program.tokens)}
    taken |= {name for name, code in _optional_switches(program.vocabulary).items() if code in program.tokens}
    return {
        (field, number): name
        for (field, number), name in program.names.items()
        if name not in taken
        and (field != Field.VARIABLE or (number in set_ and (number in read or not _axis_meant(name, axes))))
    }


class Scope:
    """Variables and routines may be used before they are set or defined, so they are found first."""

    def __init__(self, source: Source, vocabulary: Vocabulary, trees: Sequence[Node]) -> None:
        self.vocabulary, self._shapes = vocabulary, Shapes(source)
        self.instructions = {
            **STRUCTURE[source.language],
            **instruction_words(vocabulary),
            **KEYWORDS[source.language],
        }
        self.conditions = condition_words(vocabulary) | CONNECTIVES
        self.axes = {word.name: index for index, word in enumerate(vocabulary.axes)}
        variables, routines, read = self._find_names(trees)
        # A program's own `x` hides the position sensor, and so with any word that most levels never use.
        own = {*variables, *routines}
        hidden = own & {*vocabulary.position, *(word.name for word in vocabulary.sensors if word.optional)}
        for name in own & _optional_switches(vocabulary).keys():
            del self.instructions[name]
        self.sensors = {name: index for name, index in vocabulary.sensor_ids.items() if name not in hidden}
        for name in hidden:
            del self.conditions[name]
        self.variables = self._numbered(variables, Field.VARIABLE)
        self.routines = self._numbered(routines, Field.ROUTINE)
        for name, node in variables.items():
            # Otherwise a misspelt axis would be a new variable, and the game would never hear of it.
            is_unread = name not in read and number_in(name, Field.VARIABLE) is None
            if is_unread and (axis := _axis_meant(name, self.axes)):
                cause = f"{vocabulary.game} has no axis `{name[:40]}`, and nothing reads such a variable"
                raise self._shapes.error(node, cause, f"Did you mean `{axis}`?")

    @property
    def names(self) -> Names:
        kinds = {Field.VARIABLE: self.variables, Field.ROUTINE: self.routines}
        return {(field, number): name for field, named in kinds.items() for name, number in named.items()}

    def is_definition(self, tree: Node) -> bool:
        return op_of(self.instructions.get(tree.word, 0)) == Op.DEFINE

    def _find_names(self, trees: Sequence[Node]) -> tuple[dict[str, Node], dict[str, Node], set[str]]:
        """Where each variable and each routine first stands, and the words in expressions."""
        variables: dict[str, Node] = {}
        routines: dict[str, Node] = {}
        read: set[str] = set()
        pending = [(tree, True) for tree in reversed(trees)]
        while pending:
            node, is_step = pending.pop()
            # A sensor or a label may be spelt like an instruction.
            op, operands = op_of(self.instructions.get(node.word, 0)) if is_step else -1, node.operands
            if op == Op.SET:
                target, value = self._shapes.assignment(node)
                operands = (value,)
                if target.word not in self.axes or target.operands:
                    variables.setdefault(target.word, target)
            elif op == Op.DEFINE and operands:
                routines.setdefault(operands[0].word, operands[0])
            elif op in (Op.GOTO, Op.GOSUB, Op.CHOOSE_LINE):
                continue
            elif not is_step and node.word not in read:
                read.add(node.word)
                if number_in(node.word, Field.VARIABLE) is not None and node.word not in self.conditions:
                    variables.setdefault(node.word, node)
            first_step = _FIRST_STEP.get(op, len(operands))
            pending += reversed([(operand, index >= first_step) for index, operand in enumerate(operands)])
        return variables, routines, read

    def _numbered(self, nodes: dict[str, Node], field: Field) -> dict[str, int]:
        if not nodes:
            return {}
        kind, most = field.name.lower(), MOST_NAMES[field]
        fixed = {name: number for name in nodes if (number := number_in(name, field)) is not None}
        free, numbers = iter(sorted(set(range(most)) - set(fixed.values()))), {}
        for name, node in nodes.items():
            if node.operands or not name.isidentifier():
                remedy = "Give one word of letters, digits and `_`, without brackets."
                raise self._shapes.error(node, f"`{name[:40]}` can't name a {kind}", remedy)
            if any(name in words for words in (self.instructions, self.conditions, ARITHMETIC, HEADERS)):
                meaning = "a sensor" if name in self.vocabulary.sensor_ids else "a word already"
                cause = f"`{name}` is {meaning}, so it can't name a {kind}"
                raise self._shapes.error(node, cause, f"Choose a word of your own, such as `my_{name}`.")
            if (number := fixed[name] if name in fixed else next(free, None)) is None:
                raise self._shapes.error(node, f"the program has over {most:,} {kind}s", "Reuse one.")
            numbers[name] = number
        return numbers
