"""Reading a program of either language."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from os import PathLike

import numpy as np

from gpagents.errors import InputError, Place
from gpagents.games.vocabulary import Vocabulary
from gpagents.languages.bytecode import fault_in, link
from gpagents.languages.labels import as_written, targets_of
from gpagents.languages.mistakes import Mistakes, Others
from gpagents.languages.operators import Op
from gpagents.languages.program import Language, Program, Span
from gpagents.languages.resolver import Resolver
from gpagents.languages.scope import Scope
from gpagents.languages.shapes import Shapes
from gpagents.languages.syntax import OTHER_LANGUAGE, Comment, Label, Node, Source
from gpagents.languages.tokens import bundle, op_of
from gpagents.languages.words import FORMAT, HEADERS, STRUCTURE

_DECLARATION = re.compile(
    r"\s*(?:game\s*:\s*(?P<game>\S+)|format\s*:\s*(?P<format>[0-9]+(?:\.[0-9]+)?))", re.IGNORECASE
)

_STRUCTURE = {op_of(code) for words in STRUCTURE.values() for code in words.values()} - {
    Op.SET,
    Op.WAIT_UNTIL,
}

# Finding the game of a program that names none tries the same text against each vocabulary.
_source = lru_cache(1)(Source)


def parse(
    text: str,
    language: Language,
    vocabulary: Vocabulary,
    file: str | PathLike[str] = "<program>",
    others: Others = tuple,
) -> Program:
    """The program in `text`, whichever game it declares. `others` is called only to explain an error."""
    source = _source(text, language, str(file))
    _check_format(source)
    parts = source.parts
    headers, body = _split_headers(source, parts)
    trees = [part for part in body if isinstance(part, Node)]
    if not trees:
        raise InputError(Place(file, 1), "the program is empty", "Write at least one instruction.")
    if language == "lisp" and trees[0].is_number and len(trees) > 1:
        raise source.error(
            trees[0].span, "the Lisp-like language has no line numbers", OTHER_LANGUAGE["lisp"]
        )
    scope = Scope(source, vocabulary, trees)
    resolver = Resolver(source, scope, others, headers.get("late_frames", 0))
    resolver.targets = targets_of(source, body, len(trees))
    mains = [tree for tree in trees if not scope.is_definition(tree)]
    if not mains:
        raise source.error(trees[-1].span, "the program has only routines", "Call one of them below.")
    for tree in trees:
        if language == "lisp" and len(mains) > 1 and tree is mains[1]:
            remedy = "Check the brackets before this, or put the steps in one (progn ...)."
            raise source.error(tree.span, "the program has already ended", remedy)
        resolver.add(tree)
    _check_structure(resolver, Mistakes(source, scope, others))

    first_line = parts[0].span.line if isinstance(parts[0], Node) else parts[0].head.line or 1
    # The printer names the game itself.
    naming, _ = next(_declarations(source.comments, "game"), (0, ""))
    comments = [comment for comment in source.comments if comment.line != naming]
    remarks = [comment for comment in comments if comment.line >= first_line]
    return Program(
        language,
        vocabulary,
        tuple(resolver.tokens),
        headers.get("steps_per_frame", 1),
        headers.get("decide_every", 1),
        tuple(resolver.spans),
        tuple(comment.text for comment in comments if comment.line < first_line),
        _attach(remarks, resolver.spans),
        as_written(body, resolver.spans, remarks, resolver.jumps) if resolver.targets else None,
        scope.names,
    )


def _check_structure(resolver: Resolver, mistakes: Mistakes) -> None:
    """Whether loops and routines fit together is for the linker to say. Others needn't wait for it."""
    if not _STRUCTURE.isdisjoint(map(op_of, resolver.tokens)):
        entries = np.empty(1, np.int64)
        link(*bundle([resolver.tokens]), entries)
        fault, at = fault_in(int(entries[0]))
        if fault:
            raise mistakes.of_structure(fault, resolver.tokens, at, resolver.spans)


def check_syntax(text: str, language: Language, file: str | PathLike[str] = "<program>") -> None:
    """Refuse a text that is no program of any game."""
    _ = _source(text, language, str(file)).parts


def declared_game(text: str, language: Language, file: str | PathLike[str] = "<program>") -> str | None:
    """The name in the `game:` comment, in lower case up to any colon, as in `gym:CartPole-v1`."""
    source = _source(text, language, str(file))
    _check_format(source)  # A newer file may name a game that isn't known yet.
    for _, name in _declarations(source.comments, "game"):
        family, colon, rest = name.partition(":")
        return family.lower() + colon + rest
    return None


def _declarations(comments: Sequence[Comment], key: str) -> Iterator[tuple[int, str]]:
    for comment in comments:
        if (found := _DECLARATION.fullmatch(comment.text)) and found[key]:
            yield comment.line, found[key]


def _check_format(source: Source) -> None:
    for line, version in _declarations(source.comments, "format"):
        if float(version) > FORMAT:
            cause = f"this is program format {version[:20]}, and this gpagents reads up to format {FORMAT}"
            raise source.error(Span(line, 1, line, 1), cause, "Upgrade gpagents.")


def _split_headers(
    source: Source, parts: Sequence[Node | Label]
) -> tuple[dict[str, int], Sequence[Node | Label]]:
    headers: dict[str, int] = {}
    labels: list[Node | Label] = []
    rest = iter(parts)
    for part in rest:
        if isinstance(part, Label):
            labels.append(part)
            continue
        if part.word not in HEADERS:
            return headers, [*labels, part, *rest]
        if part.word in headers:
            raise source.error(part.span, f"`{part.word}` is given twice", "Remove one.")
        # Without brackets, the Lisp-like grammar sees the number as a tree of its own.
        if source.language == "lisp" and not part.operands and isinstance(number := next(rest, None), Node):
            part = part._replace(operands=(number,))
        headers[part.word] = Shapes(source).whole_number(
            part, int(part.word != "late_frames"), HEADERS[part.word]
        )
    return headers, []


def _attach(comments: Sequence[Comment], spans: Sequence[Span]) -> dict[int, tuple[str, ...]]:
    """By token: the comments above it, and last the one that ends its line, which may be empty."""
    lines = [span.line for span in spans]
    above: dict[int, list[str]] = {}
    beside: dict[int, str] = {}
    for comment in comments:
        index = bisect_left(lines, comment.line)
        above.setdefault(index, [])
        if not comment.alone and lines[index : index + 1] == [comment.line]:
            beside[index] = comment.text
        else:
            above[index].append(comment.text)
    return {index: (*texts, beside.get(index, "")) for index, texts in above.items()}
