"""The examples in the pages on levels and languages do what the pages say."""

import re
import shlex
from pathlib import Path

import pytest

from gpagents.cli import main

DOCS = Path(__file__).parents[2] / "docs"


def run(command):
    with pytest.raises(SystemExit) as end:
        main(shlex.split(command)[1:])
    assert not end.value.code, command


@pytest.mark.parametrize("page", ["levels", "languages"])
def test_examples_run_in_order(samples, monkeypatch, caplog, page):
    monkeypatch.syspath_prepend(samples)
    text = (DOCS / f"{page}.md").read_text(encoding="utf-8")
    blocks = re.findall(r"^```(\w+) ?(\S*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    assert len(blocks) > 3
    for language, file, code in blocks:
        if file:
            Path(file).write_text(code)
            run(f"gpagents convert {file} --out copy.level" if page == "levels" else f"gpagents fmt {file}")
        elif language == "python":
            exec(code, {})
        elif language == "sh":
            for line in code.splitlines():
                run(line)
        elif language == "console":
            command, *shown = code.removeprefix("$ ").splitlines()
            run(command)
            assert [line for line in shown if line not in caplog.text] == []
