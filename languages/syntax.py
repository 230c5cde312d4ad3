"""Source text to trees of words, by the Lark grammars. Nothing here knows about games."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import groupby, islice
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken

from gpagents.errors import InputError, Place
from gpagents.languages.program import MAX_NESTING, MAX_TOKENS, Language, Span
from gpagents.languages.words import COMMENT_MARKS, RESERVED

MAX_CHARACTERS = 8_000_000
MAX_LEXEMES = 10 * MAX_TOKENS
"""Words, signs, comments and line ends. Counting them is far quicker than parsing them."""

_LEXEME = re.compile(r"[#;].*|[\w.]+|[^\w\s]|\n")
_PROSE = re.compile(rf"\s*(?!(?:{'|'.join(RESERVED)})\b)[^\W\d_]+\s+[^\W\d_]", re.IGNORECASE)
"""How no program of either language can start."""
_DECLARING = re.compile(r"\s*(?:[#;]+|rem)\s*(?:game|format)\s*:", re.IGNORECASE)

_WORD_PART = re.compile(r"[\w-]+")
_WORDS, _VALUES, _JUMPS = (
    ("WORD", "NOT", "AND", "OR"),
    ("WORD", "NUMBER", "CLOSE"),
    ("goto", "gosub", "choose"),
)

OTHER_LANGUAGE = {
    "lisp": "That is how the BASIC-like language is written; its files end in .bas.",
    "basic": "That is how the Lisp-like language is written; its files end in .lisp.",
}


class Node(NamedTuple):
    """A word, number or sign, and its operands."""

    head: Token
    span: Span
    operands: tuple["Node", ...] = ()

    @property
    def word(self) -> str:
        return self.head.lower()

    @property
    def is_number(self) -> bool:
        return bool(self.head.type == "NUMBER")


class Label(NamedTuple):
    """A line number or a `name:`."""

    head: Token


class Comment(NamedTuple):
    line: int
    text: str
    alone: bool
    """Whether it has the line to itself."""


def _span(first: Any, last: Any) -> Span:
    """From the start of one `Token` or `Span` to the end of another."""
    return Span(first.line, first.column, last.end_line, last.end_column)


class _Nodes(Transformer[Token, list[Node | Label]]):
    """Lark calls these as it parses, so deep nesting needs no recursion."""

    def start(self, parts: list[Node | Label]) -> list[Node | Label]:
        return parts

    def atom(self, parts: list[Token]) -> Node:
        (head,) = parts
        return Node(head, _span(head, head))

    def call(self, parts: list[Any]) -> Node:
        opening, head, *operands, closing = parts
        return Node(head, _span(opening, closing), tuple(operands))

    def label(self, parts: list[Token]) -> Label:
        return Label(*parts)

    def instruction(self, parts: list[Any]) -> Node:
        head, *operands = parts
        return Node(head, _span(head, operands[-1].span if operands else head), tuple(operands))

    def infix(self, parts: list[Any]) -> Node:
        return Node(parts[1], _span(parts[0].span, parts[-1].span), tuple(parts[::2]))

    def chain(self, parts: list[Any]) -> Node:
        """`a + b + c` is one node, and `a + b - c` two."""
        node: Node = parts[0]
        for _, pairs in groupby(zip(parts[1::2], parts[2::2], strict=True), lambda pair: str(pair[0])):
            signs, operands = zip(*pairs, strict=True)
            node = Node(signs[0], _span(node.span, operands[-1].span), (node, *operands))
        return node

    def function(self, parts: list[Any]) -> Node:
        head, _, *operands, closing = parts
        return Node(head, _span(head, closing), tuple(operands))

    def brackets(self, parts: list[Any]) -> Node:
        opening, inside, closing = parts
        return Node(inside.head, _span(opening, closing), inside.operands)


@cache
def _grammar(language: Language) -> Lark:
    return Lark.open(f"{language}.lark", rel_to=__file__, parser="lalr", lexer="basic", transformer=_Nodes())


def _with_signs_settled(lexemes: Iterable[Token]) -> Iterator[Token]:
    """In the BASIC-like language, `-` is a hyphen in a label or an instruction, and a minus after a value."""
    held: Token | None = None
    lists_moves, words = False, 0
    """On this line so far, apart from labels. From the second on, they are in an expression."""
    for lexeme in lexemes:
        if held is not None and words < 2 and held.type in _WORDS and _continues(held, lexeme):
            held = Token(
                "WORD",
                held + lexeme,
                held.start_pos,
                held.line,
                held.column,
                lexeme.end_line,
                lexeme.end_column,
                lexeme.end_pos,
            )
            continue
        held_word = held.lower() if held is not None else ""
        if held is not None:
            yield held
            words -= held.type == "WORD" and held.lower() in _JUMPS and words == 1
            if lexeme.type == "NUMBER" and lexeme[0] in "+-" and words > 1 and held.type in _VALUES:
                line, column = lexeme.line or 1, lexeme.column or 1
                yield Token("SIGN", lexeme[0], lexeme.start_pos, line, column, line, column + 1)
                lexeme = Token(
                    "NUMBER", lexeme[1:], None, line, column + 1, line, lexeme.end_column, lexeme.end_pos
                )
        lists_moves = lexeme != "\n" and (lists_moves or (not words and held_word == "choose"))
        words = (
            0
            if lexeme in ("\n", ":") or (lists_moves and lexeme == ",")
            else words + (words > 0 or lexeme.type not in ("NUMBER", "OPEN"))
        )
        held = lexeme
    if held is not None:
        yield held


def _continues(word: Token, lexeme: Token) -> bool:
    is_joined = word.end_pos == lexeme.start_pos and (
        lexeme[0] == "-" or word[-1] == "-" or word[-1].isdigit()
    )
    return is_joined and _WORD_PART.fullmatch(lexeme) is not None


@dataclass(frozen=True)
class Source:
    text: str
    language: Language
    file: str = "<program>"

    @cached_property
    def lines(self) -> list[str]:
        """A title right above the `game:` comment becomes a comment too."""
        if len(self.text) > MAX_CHARACTERS:
            raise InputError(self.file, f"is over {MAX_CHARACTERS:,} characters long", "Shorten the program.")
        text = self.text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        if len(text) > MAX_LEXEMES and next(islice(_LEXEME.finditer(text), MAX_LEXEMES, None), None):
            raise InputError(self.file, f"has over {MAX_LEXEMES:,} words and signs", "Shorten the program.")
        lines = text.split("\n")
        top = list(islice((index for index, line in enumerate(lines) if line.strip()), 2))
        if len(top) == 2 and _PROSE.match(lines[top[0]]) and _DECLARING.match(lines[top[1]]):
            lines[top[0]] = f"# {lines[top[0]].strip()}"
        return lines

    def error(self, at: Token | Span, cause: str, remedy: str) -> InputError:
        line = at.line or 1
        text = self.lines[line - 1]
        if line == 1 and text[:1].isupper() and "_" not in text:
            remedy += f" If this line is a title, start it with `{COMMENT_MARKS[self.language]}`."
        return InputError(Place(self.file, line, at.column, text), cause, remedy)

    @cached_property
    def comments(self) -> list[Comment]:
        pattern = re.compile(_grammar(self.language).get_terminal("COMMENT").pattern.to_regexp())
        return [
            Comment(number, found[1].removeprefix(" ").rstrip(), not line[: found.start()].strip())
            for number, line in enumerate(self.lines, 1)
            if (found := pattern.search(line))
        ]

    @cached_property
    def parts(self) -> list[Node | Label]:
        """What stands at the top level: headers, labels, and the tree or the instructions."""
        parser: Any = _grammar(self.language).parse_interactive("\n".join(self.lines))
        feed = parser.parser_state.feed_token
        unclosed: list[Token] = []
        line: list[Token] = []
        try:
            lexemes = parser.lexer_thread.lex(parser.parser_state)
            for lexeme in _with_signs_settled(lexemes) if self.language == "basic" else lexemes:
                feed(lexeme)
                if line and line[-1].line != lexeme.line:
                    line.clear()
                line.append(lexeme)
                if lexeme.type == "OPEN":
                    unclosed.append(lexeme)
                    if len(unclosed) > MAX_NESTING + 1:
                        raise self.too_deep(lexeme)
                elif lexeme.type == "CLOSE":
                    unclosed.pop()
            parts: list[Node | Label] = feed(Token("$END", ""), True)
        except UnexpectedCharacters as error:
            at = Span(error.line, error.column, error.line, error.column + 1)
            shown = f"`{error.char}`" if error.char.isprintable() else f"the character {error.char!a}"
            remedy = f"Remove it, or start a comment with `{COMMENT_MARKS[self.language]}`."
            if error.char in "!&|":
                remedy = "Join conditions with `not`, `and` and `or`."
            raise self.error(at, f"{shown} has no meaning here", remedy) from None
        except UnexpectedToken as error:
            raise self._unexpected(error.token, line, unclosed) from None
        return parts

    def too_deep(self, at: Token | Span) -> InputError:
        return self.error(at, f"this is nested more than {MAX_NESTING} deep", "Flatten the program.")

    def assigns_condition(self, at: Token) -> InputError:
        remedy = "Test it with `check`, and set the variable to 1 or 0 on the next line."
        return self.error(at, f"`{at}` gives a yes or no, and `let` takes a number", remedy)

    def _unexpected(self, found: Token, line: list[Token], unclosed: list[Token]) -> InputError:
        """Explain the lexeme that stopped the parser, given those before it on the last line read."""
        if found.type == "CLOSE" and not unclosed:
            return self.error(found, "this `)` closes nothing", "Remove it, or add the `(` that it lacks.")
        if found.type in ("$END", "_NEWLINE"):
            if unclosed:
                return self.error(unclosed[-1], "this `(` is never closed", "Add a `)` where it should end.")
            return self.error(line[-1], f"nothing follows `{line[-1]}`", "Finish it on this line.")
        if self.language == "lisp":
            return self.error(found, "a word must follow `(`", "Write, for example, (progn a b).")
        words = [lexeme for lexeme in line if lexeme.line == found.line and lexeme.type == "WORD"]
        if found.type == "OPEN" and not words:
            return self.error(found, "an instruction can't start with `(`", OTHER_LANGUAGE["basic"])
        if words and words[0].lower() == "if":
            remedy = "Write `check CONDITION`, and what it guards on the next line."
            return self.error(words[0], "the BASIC-like language has no `if`", remedy)
        first = words[0].lower() if words else ""
        if first == "for":
            return self.error(
                words[0], "the BASIC-like language has no `for`", "Write `repeat 4` and `next`."
            )
        if first == "let" and all(lexeme != "=" for lexeme in line):
            return self.error(found, "`let` takes a name, `=` and a value", "Write `let NAME = NUMBER`.")
        if first == "let" and found.type == "RELATION":
            return self.assigns_condition(found)
        if [word.lower() for word in words[:2]] == ["wait", "until"]:
            return self.error(words[0], "`wait_until` is one word", "Write `wait_until CONDITION`.")
        if first == "set" and len(words) > 1:
            return self.error(words[0], "the BASIC-like language has no `set`", "Write `let NAME = NUMBER`.")
        if found == "=" and len(words) == 1 and line[-1] is words[0] and first not in RESERVED:
            return self.error(words[0], "an assignment starts with `let`", f"Write `let {first[:40]} = ...`.")
        remedy = "Write one instruction a line, such as `wait 5`, `goto 2` or `check a and (b or c > 1)`."
        if first == "let":
            remedy = "Write a sum such as `2 * abs(a) - min(b, 0.5)`, and one instruction a line."
        return self.error(found, f"`{found[:40]}` doesn't belong here", remedy)
