"""Undo and redo over values that never change."""

from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")

MAX_BYTES = 96 * 2**20
"""The oldest steps are forgotten once all of them together hold more."""


class History(Generic[T]):
    def __init__(self, present: T, size_of: Callable[[T, T], int]) -> None:
        """`size_of(earlier, later)` is the memory that keeping `earlier` costs."""
        self.present = present
        self._size_of = size_of
        self._past: list[tuple[T, int]] = []
        self._future: list[T] = []
        self._bytes = 0
        self._gesture: object = None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def change(self, value: T, gesture: object = None) -> None:
        """Changes in a row that name the same `gesture` are undone together."""
        self._future.clear()
        if gesture is not None and gesture == self._gesture:
            self.present = value
        else:
            self._step(value)
        self._gesture = gesture

    def undo(self) -> None:
        if self._past:
            self._future.append(self.present)
            self.present, size = self._past.pop()
            self._bytes -= size
            self._gesture = None

    def redo(self) -> None:
        if self._future:
            self._step(self._future.pop())

    def _step(self, value: T) -> None:
        self._past.append((self.present, self._size_of(self.present, value)))
        self._bytes += self._past[-1][1]
        self.present = value
        while self._bytes > MAX_BYTES and len(self._past) > 1:
            self._bytes -= self._past.pop(0)[1]
