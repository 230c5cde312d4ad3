"""How each language that agents are exported to spells things. The rest of a language is its template."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from gpagents.errors import InputError, suggest
from gpagents.levels.guard import FileKind


@dataclass(frozen=True)
class Dialect:
    """Most fields are formats, whose `{}` stands for a condition, a name or a list of values."""

    name: str
    file: FileKind
    indent: str
    comment_mark: str
    escape: str
    """Of a character, by its code point."""
    connectives: dict[str, str]
    unequal: str
    arithmetic: Callable[[str, Sequence[str]], str]
    """A call of one of the template's functions, with any number of operands."""
    row: str
    step: str
    line: str
    """A row in the table of a BASIC-like program, from its number and its step."""
    reference: str
    """A function as a value."""
    call: str
    run: str
    """Takes all the steps of a routine."""
    give: str
    if_: str
    else_if: str
    else_: str
    while_: str
    repeat: str
    routine: str
    function: str
    end: tuple[str, ...]
    """The lines that close a block."""

    def quoted(self, text: str) -> str:
        return '"' + self._printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'

    def comments(self, texts: Iterable[str]) -> list[str]:
        """Escaping line breaks and the like keeps a comment from ever becoming code."""
        return [f"{self.comment_mark} {self._printable(text)}" for text in texts if text]

    def literal(self, value: object) -> str:
        """Text, a finite number, or a row of those."""
        if isinstance(value, tuple):
            return self.row.format(", ".join(map(self.literal, value)))
        return self.quoted(value) if isinstance(value, str) else str(value)

    def indented(self, lines: Iterable[str]) -> list[str]:
        return [self.indent + line for line in lines]

    def block(self, opening: str, body: Iterable[str]) -> list[str]:
        return [opening, *self.indented(body), *self.end]

    def _printable(self, text: str) -> str:
        if text.isprintable():
            return text
        return "".join(char if char.isprintable() else self.escape.format(ord(char)) for char in text)


_MOST_JAVASCRIPT_ARGUMENTS = 100
"""Engines limit the arguments of a call, so more operands than this go in an array."""


def _call(name: str, operands: Sequence[str]) -> str:
    return f"{name}({', '.join(operands)})"


def _javascript_call(name: str, operands: Sequence[str]) -> str:
    is_wide = len(operands) > _MOST_JAVASCRIPT_ARGUMENTS
    return _call(name, [f"[{', '.join(operands)}]"] if is_wide else operands)


PYTHON = Dialect(
    name="python",
    file=FileKind("a Python module", (".py", "")),
    indent="    ",
    comment_mark="#",
    escape="\\U{:08x}",
    connectives={"not": "not ", "and": " and ", "or": " or "},
    unequal="!=",
    arithmetic=_call,
    row="({})",
    step="yield {}",
    line="{}: lambda: ({}),",
    reference="{}",
    call="{}()",
    run="yield from {}()",
    give="return {}",
    if_="if {}:",
    else_if="elif {}:",
    else_="else:",
    while_="while {}:",
    repeat="for _ in range({}):",
    routine="def {}():",
    function="def {}():",
    end=(),
)
JAVASCRIPT = Dialect(
    name="javascript",
    file=FileKind("a JavaScript module", (".js", ".mjs", ".cjs", "")),
    indent="  ",
    comment_mark="//",
    escape="\\u{{{:x}}}",
    connectives={"not": "!", "and": " && ", "or": " || "},
    unequal="!=",
    arithmetic=_javascript_call,
    row="[{}]",
    step="yield [{}];",
    line="{}: () => [{}],",
    reference="{}",
    call="{}()",
    run="yield* {}();",
    give="return {};",
    if_="if ({}) {{",
    else_if="}} else if ({}) {{",
    else_="} else {",
    while_="while ({}) {{",
    repeat="for (let pass = 0; pass < {}; pass++) {{",
    routine="function* {}() {{",
    function="function {}() {{",
    end=("}",),
)
# A Lua function can have only 200 locals, so routines are the fields of a table.
LUA = Dialect(
    name="lua",
    file=FileKind("a Lua module", (".lua", "")),
    indent="  ",
    comment_mark="--",
    escape="\\u{{{:x}}}",
    connectives={"not": "not ", "and": " and ", "or": " or "},
    unequal="~=",
    arithmetic=lambda name, operands: f"{name}{{{', '.join(operands)}}}",
    row="{{{}}}",
    step="yield({})",
    line="[{}] = function() return {} end,",
    reference="my.{}",
    call="my.{}()",
    run="my.{}()",
    give="return {}",
    if_="if {} then",
    else_if="elseif {} then",
    else_="else",
    while_="while {} do",
    repeat="for _ = 1, {} do",
    routine="function my.{}()",
    function="function my.{}()",
    end=("end",),
)
DIALECTS = {dialect.name: dialect for dialect in (PYTHON, JAVASCRIPT, LUA)}


def choose_dialect(name: str | None, suffix: str) -> Dialect:
    """The one that is named, also by its files' suffix, as in `js`. Else the one whose files end so."""
    wanted = suffix if name is None else "." + name.strip().lower()
    for dialect in DIALECTS.values():
        if wanted in (f".{dialect.name}", *dialect.file.suffixes):
            return dialect
    if name is None:
        return PYTHON
    raise InputError("--to", f"can't export to `{name}`", suggest(name, DIALECTS))
