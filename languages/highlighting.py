"""Source in pieces by kind, for whatever shows it in colour. The source needn't be a sound program."""

import re
from collections.abc import Iterator, Mapping

from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.words import (
    ARITHMETIC,
    HEADERS,
    RESERVED,
    STRUCTURE,
    condition_words,
    instruction_words,
)

_PIECES = re.compile(
    r"(?P<comment>[;#].*|(?<!-)\brem\b.*)|(?P<word>[^\W\d]\w*)|(?P<number>(?:(?<![\w)])[+-])?[\d.]+)|(?P<plain>\s+|.)",
    re.IGNORECASE,
)


def word_kinds(vocabulary: Vocabulary) -> dict[str, str]:
    """As in the parser, a game's word wins over a like one of the languages."""
    return (
        dict.fromkeys((*RESERVED, *HEADERS, *STRUCTURE["lisp"], *STRUCTURE["basic"], *ARITHMETIC), "keyword")
        | dict.fromkeys((*instruction_words(vocabulary), *(axis.name for axis in vocabulary.axes)), "action")
        | dict.fromkeys(condition_words(vocabulary), "sensor")
    )


def pieces_of(source: str, kinds: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each kind and its text. Besides those of `kinds`, there are comment, number, word and plain."""
    for piece in _PIECES.finditer(source):
        yield kinds.get(piece[0].lower(), str(piece.lastgroup)), piece[0]
