"""Commands as the user would type them."""

import os
import re
import shlex
import sys
from collections.abc import Sequence

_PLAIN_ON_WINDOWS = re.compile(r"[\w./\\:=+-]+")
_BACKSLASHES_BEFORE_A_QUOTE = re.compile(r'(\\*)("|\Z)')


def command_text(words: Sequence[str]) -> str:
    """One line that this platform's shells split into `words` again."""
    if sys.platform == "win32":
        return " ".join(map(_quoted_for_windows, words))
    return " ".join(map(_quoted_for_posix, words))


def _quoted_for_posix(word: str) -> str:
    """A line break, or a byte that isn't text, can only be typed as an escape inside `$'...'`."""
    if word.isprintable():
        return shlex.quote(word)
    escaped = (
        char if char.isprintable() and char not in "\\'" else "".join(f"\\{n:03o}" for n in os.fsencode(char))
        for char in word
    )
    return f"$'{''.join(escaped)}'"


def _quoted_for_windows(word: str) -> str:
    """`subprocess.list2cmdline` quotes for programs only: cmd and PowerShell would act on its `&` and `(`."""
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    return '"' + _BACKSLASHES_BEFORE_A_QUOTE.sub(lambda found: found[1] * 2 + found[2] * 2, word) + '"'
