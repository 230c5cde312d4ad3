"""Charts for the `chart` macro of parts.html. Places are in percent, so they fit any width."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

_MOST_TICKS = 7


def abbreviated(number: float) -> str:
    """Such as 2.5k or 20M."""
    for unit, size in (("G", 1e9), ("M", 1e6), ("k", 1e3)):
        if abs(number) >= size:
            return f"{number / size:g}{unit}"
    return f"{number:zg}"


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    text: Callable[[float], str] = abbreviated
    logarithmic: bool = False

    def at(self, value: float) -> float:
        """In percent from the low end."""
        low, high, value = (math.log(n) if self.logarithmic else n for n in (self.low, self.high, value))
        return round(100 * (value - low) / (high - low), 2)

    def _multiples(self, factors: Iterable[int]) -> list[float]:
        """Of the powers of ten."""
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        values = sorted(factor * 10.0**power for factor in factors for power in powers)
        return [value for value in values if self.low <= value <= self.high]

    @property
    def ticks(self) -> list[float]:
        """Round numbers, as many as have room for a label on a phone."""
        if self.logarithmic:
            choices = [self._multiples(factors) for factors in ((1, 2, 3, 5), (1, 2, 5), (1, 3), (1,))]
        else:
            unit = 10 ** math.floor(math.log10((self.high - self.low) / _MOST_TICKS))
            choices = [
                [n * step for n in range(math.ceil(self.low / step), math.floor(self.high / step + 1e-9) + 1)]
                for step in (unit, 2 * unit, 5 * unit, 10 * unit, 20 * unit)
            ]
        return next((ticks for ticks in choices if len(ticks) <= _MOST_TICKS), choices[-1])

    @property
    def grid(self) -> list[float]:
        """On a logarithmic axis, the lines' uneven spacing shows what it is."""
        return self._multiples(range(1, 10)) if self.logarithmic else self.ticks


def axis_around(title: str, values: Sequence[float]) -> Axis:
    low, high = min(values), max(values)
    margin = 0.04 * (high - low) if high - low > 1e-4 * max(1e-9, abs(high)) else max(abs(high) / 10, 0.1)
    return Axis(title, low - margin, high + margin)


class Line(NamedTuple):
    name: str
    colour: str
    xs: Sequence[float]
    ys: Sequence[float]
    band: tuple[Sequence[float], Sequence[float]] | None = None
    """Its lower and upper edge."""
    dashed: bool = False


class Bar(NamedTuple):
    x: float
    y: float
    remark: str
    place: str
    """The cell that a click shows on the map."""


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    lines: Sequence[Line]
    bars: Sequence[Bar] = ()
    limit: tuple[float, str] | None = None
    """A value of x to mark, and its label."""

    def points(self, xs: Iterable[float], ys: Iterable[float]) -> str:
        return " ".join(f"{self.x.at(x):g},{100 - self.y.at(y):g}" for x, y in zip(xs, ys, strict=True))
