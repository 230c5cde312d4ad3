"""Source text to trees of words, by the Lark grammars. Nothing here knows about games."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from lark import Lark, Token, Transformer, UnexpectedCharacters, UnexpectedToken, v_args

from gpagents.errors import InputError, Place
from gpagents.languages.program import MAX_NESTING, MAX_TOKENS, Language, Span

MAX_CHARACTERS = 8_000_000
_MAX_LEXEMES = 10 * MAX_TOKENS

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

    node: Node


class Comment(NamedTuple):
    line: int
    text: str
    alone: bool
    """Whether it has the line to itself."""


def _span(first: Token | Node, last: Token | Node) -> Span:
    start, end = (part.span if isinstance(part, Node) else part for part in (first, last))
    return Span(start.line or 1, start.column or 1, end.end_line or 1, end.end_column or 1)


@v_args(inline=True)
class _Nodes(Transformer[Token, list[Node | Label]]):
    """Lark calls these as it parses, so deep nesting needs no recursion."""

    def start(self, *parts: Node | Label) -> list[Node | Label]:
        return list(parts)

    def atom(self, head: Token) -> Node:
        return Node(head, _span(head, head))

    def call(self, opening: Token, head: Token, *rest: Node | Token) -> Node:
        return Node(head, _span(opening, rest[-1]), tuple(part for part in rest if isinstance(part, Node)))

    def label(self, head: Token) -> Label:
        return Label(self.atom(head))

    def instruction(self, head: Token, *operands: Node) -> Node:
        return Node(head, _span(head, operands[-1] if operands else head), operands)

    negation = instruction

    def infix(self, *parts: Node | Token) -> Node:
        operands = tuple(part for part in parts if isinstance(part, Node))
        if len(parts) > 1 and isinstance(parts[1], Token):
            return Node(parts[1], _span(operands[0], operands[-1]), operands)
        return operands[0]

    def brackets(self, opening: Token, inside: Node, closing: Token) -> Node:
        return inside._replace(span=_span(opening, closing))


@cache
def _grammar(language: Language) -> Lark:
    return Lark.open(f"{language}.lark", rel_to=__file__, parser="lalr", lexer="basic", transformer=_Nodes())


@dataclass(frozen=True)
class Source:
    text: str
    language: Language
    file: str = "<program>"

    @cached_property
    def lines(self) -> list[str]:
        if len(self.text) > MAX_CHARACTERS:
            raise InputError(self.file, f"is over {MAX_CHARACTERS:,} characters long", "Shorten the program.")
        return re.split(r"\r\n?|\n", self.text.removeprefix("\ufeff"))

    def error(self, at: Token | Span, cause: str, remedy: str) -> InputError:
        line = at.line or 1
        return InputError(Place(self.file, line, at.column, self.lines[line - 1]), cause, remedy)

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
        grammar, text = _grammar(self.language), "\n".join(self.lines)
        parser = grammar.parse_interactive()
        unclosed: list[Token] = []
        line: list[Token] = []
        try:
            for count, lexeme in enumerate(grammar.lex(text)):
                parser.feed_token(lexeme)
                if line and line[-1].line != lexeme.line:
                    line.clear()
                line.append(lexeme)
                if lexeme.type == "OPEN":
                    unclosed.append(lexeme)
                elif lexeme.type == "CLOSE":
                    unclosed.pop()
                if len(unclosed) > MAX_NESTING + 1:
                    raise self.too_deep(lexeme)
                if count > _MAX_LEXEMES:
                    raise self.too_long(lexeme)
            parts: list[Node | Label] = parser.feed_token(Token("$END", ""))
        except UnexpectedCharacters as error:
            at = Span(error.line, error.column, error.line, error.column + 1)
            shown = f"`{error.char}`" if error.char.isprintable() else f"the character {error.char!a}"
            remedy = f"Remove it, or start a comment with `{';' if self.language == 'lisp' else '#'}`."
            if error.char in "!&|":
                remedy = "Join conditions with `not`, `and` and `or`."
            raise self.error(at, f"{shown} has no meaning here", remedy) from None
        except UnexpectedToken as error:
            raise self._unexpected(error.token, line, unclosed) from None
        return parts

    def too_deep(self, at: Token | Span) -> InputError:
        return self.error(at, f"this is nested more than {MAX_NESTING} deep", "Flatten the program.")

    def too_long(self, at: Token | Span) -> InputError:
        return self.error(at, f"the program has over {MAX_TOKENS:,} words", "Shorten the program.")

    def _unexpected(self, found: Token, line: list[Token], unclosed: list[Token]) -> InputError:
        """Explain the lexeme that stopped the parser, given those before it on the last line read."""
        if found.type == "CLOSE" and not unclosed:
            return self.error(found, "this `)` closes nothing", "Remove it, or add the `(` that it lacks.")
        if found.type in ("$END", "_NEWLINE"):
            if unclosed:
                return self.error(unclosed[-1], "this `(` is never closed", "Add a `)` where it should end.")
            return self.error(line[-1], f"nothing follows `{line[-1]}`", "Finish the condition on this line.")
        if self.language == "lisp":
            return self.error(found, "a word must follow `(`", "Write, for example, (progn a b).")
        words = [lexeme for lexeme in line if lexeme.line == found.line and lexeme.type == "WORD"]
        if found.type == "OPEN" and not words:
            return self.error(found, "an instruction can't start with `(`", OTHER_LANGUAGE["basic"])
        if words and words[0].lower() == "if":
            remedy = "Write `check CONDITION`, and what it guards on the next line."
            return self.error(words[0], "the BASIC-like language has no `if`", remedy)
        remedy = "Write one instruction a line, such as `wait 5`, `goto 2` or `check a and (b or c > 1)`."
        return self.error(found, f"`{found[:40]}` doesn't belong here", remedy)
