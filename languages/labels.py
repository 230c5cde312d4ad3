"""The line numbers and names of a BASIC-like program: what each names, and how they were written."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from gpagents.languages.program import LabelRow, Labels, Span
from gpagents.languages.syntax import Comment, Label, Node, Source


class Target(NamedTuple):
    line: int
    """The index of the instruction."""
    spelling: str


def label_of(label: Node | Label) -> str:
    """In the form that is compared: `010` is `10`, and `Loop` is `loop`."""
    return (label.head.lstrip("0") or "0") if label.head.type == "NUMBER" else label.head.lower()


def targets_of(source: Source, body: Sequence[Node | Label], count: int) -> Mapping[str, Target]:
    """A label names the next of the `count` instructions, which after the last is the first."""
    targets: dict[str, Target] = {}
    line = 0
    for part in body:
        if isinstance(part, Node):
            line += 1
            continue
        label, at = label_of(part), part.head
        is_number = at.type == "NUMBER"
        if is_number and not label.isdigit():
            raise source.error(at, f"`{at[:40]}` can't number a line", "Use a whole number from 0.")
        if label in targets:
            raise source.error(at, f"there are two lines `{label[:40]}`", "Give this one another label.")
        targets[label] = Target(line % count, label if is_number else str(at))
    return targets


def as_written(
    body: Sequence[Node | Label], spans: Sequence[Span], remarks: Sequence[Comment], jumps: Mapping[int, str]
) -> Labels:
    """Where the labels stand among the tokens of `spans` and the comments in `remarks`."""
    token_lines, remark_lines = [span.line for span in spans], [remark.line for remark in remarks]
    beside: dict[int, str] = {}
    above: dict[int, list[LabelRow]] = defaultdict(list)
    heads = (part for part in body if isinstance(part, Label))
    for line, labels in groupby(heads, lambda label: label.head.line or 1):
        text = " ".join(label_of(each) if each.head.type == "NUMBER" else f"{each.head}:" for each in labels)
        index = bisect_left(token_lines, line)
        if token_lines[index : index + 1] == [line]:
            beside[index] = text
            continue
        first = bisect_left(remark_lines, token_lines[index - 1] + 1) if index else 0
        own = bisect_left(remark_lines, line)
        above[index].append(LabelRow(text, own - first, remark_lines[own : own + 1] == [line]))
    return Labels(beside, dict(above), jumps)
