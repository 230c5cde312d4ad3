"""The page of limits says what the code does."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

TOP = Path(__file__).parents[1]
PAGE = (TOP / "docs" / "limits.md").read_text(encoding="utf-8")
ROWS = re.findall(r"\| ([0-9,]+)( MB)? \| `([\w.]+)` \|", PAGE)


@pytest.mark.parametrize(("number", "megabytes", "name"), ROWS, ids=[name for *_, name in ROWS])
def test_the_page_gives_the_constant(number, megabytes, name):
    assert resolve_name(f"gpagents.{name}") == int(number.replace(",", "")) * (2**20 if megabytes else 1)


def test_every_limit_of_a_reader_is_on_the_page():
    files = [*TOP.glob("levels/**/*.py"), *TOP.glob("languages/*.py"), TOP / "gpagents/networks/storage.py"]
    limits = {
        ".".join([*path.relative_to(TOP).with_suffix("").parts, name]).removeprefix("gpagents.")
        for path in files
        for name in re.findall(r"^(MAX_\w+) =", path.read_text(encoding="utf-8"), re.MULTILINE)
    }
    assert limits - {name for *_, name in ROWS} == set()
