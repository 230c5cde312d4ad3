"""Turns what goes wrong in a user's game into an `InputError` at the line that caused it."""

import linecache
import re
import traceback
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from gpagents.errors import InputError, Place, suggest

_COLOURS = re.compile(r"\x1b\[[0-9;]*m")
_STAGE = re.compile(r"Failed in nopython mode pipeline.*")
_MENTION = re.compile(r'File "(.+?)", line (\d+)|(?: at|Raised from) (\S.*?) \((\d+)\)')
_NOISE = re.compile(r"[\w#]+\(Record\(.*\)|Record\(.*\)|\.*\s*Raised from.*")
_SUBSET = "The rules may use numbers, tuples, `math`, constants and other such functions."

_KIT_CALLS = {
    "is_held": "is_held(controls.held, Control.NAME)",
    "random_below": "random_below(w.s, n), with a whole number",
    "random_between": "random_between(w.s, low, high)",
    "mark_at": "mark_at(w, x, y), with whole numbers",
    "mark": "mark(w, x, y, n), with whole numbers",
}

_TRANSLATIONS = (
    (
        r"NRT|Only accept returning of array",
        "this makes a list, an array or a string, and the rules may not allocate",
        "Use numbers and tuples, and keep arrays in the state: `Annotated[list[float], 4]`.",
    ),
    (
        r"(?:Untyped global name|assigned to variable) '(\w+)'",
        "compiled code can't use `{0}`",
        "Make a constant a number, a tuple or a NumPy array. What changes belongs in the state.",
    ),
    (
        r"Cannot resolve setattr: .*?\.(\w+) =",
        "`{0}` can't be set here",
        "What changes belongs in the state: declare it there, and write `w.s.NAME = ...`.",
    ),
    (
        r"(?:Unknown attribute|has no attribute) '(\w+)'",
        "compiled code finds no `{0}` here",
        "Check its spelling.",
    ),
    (r"Cannot unify|Can't unify", "this holds or returns different types on different paths", "Keep to one."),
    (r"Cannot cast (.+?) to (\w+)", "a {0} can't be stored as {1}", "Give a number."),
    (
        r">>> setitem\(readonly",
        "this writes to an array that can't change",
        "What changes belongs in the state.",
    ),
    (r"unsupported opcode \((\w+)\)", "compiled code can't do this ({0})", _SUBSET),
    (r">>> (\w+\(.*)", "compiled code has no `{0}`", f"Check the arguments and their types. {_SUBSET}"),
)


def place_in(file: str, line: int | None, offset: int | None = None) -> Place:
    linecache.checkcache(file)
    text = linecache.getline(file, line or 0).rstrip()
    column = (len(text) - len(text.lstrip()) if offset is None else offset) + 1
    return Place(file, line, column if text else None, text or None)


def _declaration_of(cause: str, file: str) -> Place | None:
    """The last line that declares the first name in `cause`, as `NAME =`, `name:` or in quotes."""
    if named := re.search(r"`(\w+)`", cause):
        pattern = re.compile(rf"^\s*{named[1]}\s*[=:]|(?<=[\"']){named[1]}[\"']", re.IGNORECASE)
        for number, text in reversed(list(enumerate(linecache.getlines(file), 1))):
            if pattern.search(text):
                return place_in(file, number)
    return None


def from_exception(error: BaseException, files: Collection[str], fallback: Place) -> InputError:
    """At the innermost line of `files` that the exception passed through."""
    if isinstance(error, SyntaxError) and error.filename:
        place = Place(error.filename, error.lineno, error.offset, (error.text or "").rstrip() or None)
        return InputError(place, error.msg, "Correct the Python here.")
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename in files]
    where = place_in(frames[-1].filename, frames[-1].lineno, frames[-1].colno) if frames else fallback
    if not isinstance(error, InputError):
        return InputError(
            where, f"{type(error).__name__}: {str(error)[:400]}", "Correct the game's code here."
        )
    if error.place.line or not frames:
        return error
    return InputError(_declaration_of(error.cause, str(where.file)) or where, error.cause, error.remedy)


@contextmanager
def blaming(files: Collection[str], fallback: Place) -> Iterator[None]:
    """For running a user's plain Python."""
    try:
        yield
    except (Exception, SystemExit) as error:
        raise from_exception(error, files, fallback) from None


def _suspects(error: Exception, report: str) -> Iterator[tuple[str, int]]:
    """Lines that may have caused a compiler's error, the likeliest first."""
    # Numba nests each callee's failure inside its caller's.
    for found in _MENTION.finditer(report):
        yield found[1] or found[3], int(found[2] or found[4])
    # Errors that it didn't expect come bare, but its passes keep the line that they were on.
    for frame, _ in reversed(list(traceback.walk_tb(error.__traceback__))):
        if at := getattr(frame.f_locals.get("self"), "loc", None):
            yield at.filename, at.line


def from_compiler(
    error: Exception, files: Collection[str], fallback: Place, fields: Sequence[str]
) -> InputError:
    """`fields` are the names in the game's records."""
    report = _COLOURS.sub("", str(error))
    ours = {Path(file).resolve(): file for file in files}
    found = ((ours.get(Path(name).resolve()), line) for name, line in _suspects(error, report))
    place = next((place_in(file, line) for file, line in found if file), fallback)
    if isinstance(error, KeyError):
        remedy = f"Declare it in the state or as a setting. {suggest(str(error.args[0]), fields)}"
        return InputError(place, f"there is no field `{error.args[0]}` here", remedy)
    for name, usage in _KIT_CALLS.items():
        if f"No implementation of function Function(<function {name} at" in report:
            return InputError(place, f"`{name}` can't take these arguments", f"Write {usage}.")
    core = _NOISE.sub("...", _STAGE.split(report)[-1].strip())
    for pattern, cause, remedy in _TRANSLATIONS:
        if match := re.search(pattern, core):
            return InputError(place, cause.format(*(part[:120] for part in match.groups())), remedy)
    first_line = core.partition("\n")[0][:200]
    return InputError(place, f"Numba can't compile this: {first_line}", _SUBSET)
