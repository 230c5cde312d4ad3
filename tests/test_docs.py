"""The manual's commands and examples run, and its generated page and links are current."""

import re
import shlex
from pathlib import Path

import pytest

from gpagents.cli import main
from gpagents.reference import reference_page

TOP = Path(__file__).parents[1]
PAGES = [TOP / "README.md", *sorted((TOP / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", ["tutorial", "evolving", "playtesting", "commands"])
def test_examples_run_in_order(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = (TOP / "docs" / f"{page}.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert blocks
    for language, file, code in blocks:
        if file:
            Path(file).write_text(code)
        elif language == "python":
            exec(code, {})
        elif language == "sh":
            for line in code.splitlines():
                with pytest.raises(SystemExit) as end:
                    main(shlex.split(line)[1:])
                assert not end.value.code, line


def test_the_reference_page_is_current():
    page = (TOP / "docs/games/reference.md").read_text(encoding="utf-8")
    assert page.strip() == reference_page().strip(), "python -m gpagents.reference > docs/games/reference.md"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
