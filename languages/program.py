"""A program in either language, with its words resolved against one game's vocabulary."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from gpagents.displayed import Displayed
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.limits import MAX_DECIDE_EVERY as MAX_DECIDE_EVERY
from gpagents.languages.limits import MAX_NESTING as MAX_NESTING
from gpagents.languages.limits import MAX_STEPS_PER_FRAME as MAX_STEPS_PER_FRAME
from gpagents.languages.limits import MAX_TOKENS as MAX_TOKENS
from gpagents.languages.limits import MAX_WAIT as MAX_WAIT
from gpagents.languages.operators import CHOICES, Field
from gpagents.languages.operators import Language as Language
from gpagents.languages.tokens import is_statement, nodes_of, op_of, word_of

SUFFIXES: Mapping[Language, str] = {"lisp": ".lisp", "basic": ".bas"}


Names = Mapping[tuple[Field, int], str]
"""What variables and routines are called. Any other goes by its number, as `var0` or `routine0`."""


class Span(NamedTuple):
    """A stretch of source. Lines and columns count from 1, and the end column is one past the last."""

    line: int
    column: int
    end_line: int
    end_column: int


class LabelRow(NamedTuple):
    """Labels with no instruction on their line."""

    text: str
    comments_before: int
    """How many of the comments above the next instruction come first."""
    commented: bool
    """Whether the comment after those is on this line."""


class Labels(NamedTuple):
    """A BASIC-like program's line numbers and names as they were written, by the index of a token."""

    beside: Mapping[int, str]
    above: Mapping[int, Sequence[LabelRow]]
    jumps: Mapping[int, str]
    """The label that each `goto` or `gosub` names."""


@dataclass(frozen=True)
class Program(Displayed):
    language: Language
    vocabulary: Vocabulary = field(repr=False)
    tokens: tuple[int, ...]
    steps_per_frame: int = 1
    decide_every: int = 1
    spans: tuple[Span, ...] = field(default=(), compare=False, repr=False)
    """Of each token's whole subtree, when parsed. Bytecode has one instruction a token, so also of those."""
    header: tuple[str, ...] = field(default=(), compare=False)
    """Comment lines above the program, other than the one that names the game."""
    comments: Mapping[int, tuple[str, ...]] = field(default_factory=dict, compare=False)
    """The other comments, by the index of the token that they belong to."""
    labels: Labels | None = field(default=None, compare=False, repr=False)
    """Without any, lines are numbered from 0."""
    names: Names = field(default_factory=dict, compare=False, repr=False)

    def __str__(self) -> str:
        from gpagents.languages.printer import print_program  # The printer imports this module.

        return print_program(self)

    @property
    def game(self) -> str:
        return self.vocabulary.game

    @property
    def suffix(self) -> str:
        return SUFFIXES[self.language]

    @property
    def late_frames(self) -> int:
        """The header of this name, which each `choose` carries in its token."""
        return max((word_of(code) for code in self.tokens if op_of(code) in CHOICES), default=0)

    @property
    def size(self) -> int:
        """Instructions of a BASIC-like program, nodes of a Lisp-like one."""
        if self.language == "basic":
            return sum(map(is_statement, self.tokens))
        return sum(nodes_of(code, self.vocabulary.takes_argument) for code in self.tokens)
