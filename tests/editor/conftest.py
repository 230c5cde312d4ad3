"""A seat at the studio in an invisible window, fed with pygame's events."""

import time
from contextlib import ExitStack
from pathlib import Path

import pygame
import pytest

from gpagents.editor import LevelEditor, SourceEditor
from gpagents.editor.studio.opening import open_studio

SIZE = (960, 600)
_MODIFIERS = {"ctrl": pygame.KMOD_LCTRL, "shift": pygame.KMOD_LSHIFT}


class Seat:
    def __init__(self, studio):
        self.studio, self.desk = studio, studio.desk

    @property
    def screen(self):
        return self.studio.modes.screen

    @property
    def mode(self):
        return self.studio.modes.mode

    def send(self, kind, **details):
        pygame.event.post(pygame.Event(kind, details))

    def tick(self, frames=1, seconds=0.1):
        for _ in range(frames):
            self.studio.tick(seconds)
            while self.desk.errand and not self.desk.dialog:
                time.sleep(0.01)
                self.studio.tick(0)

    def until(self, condition):
        deadline = time.monotonic() + 900
        while not condition():
            assert time.monotonic() < deadline
            self.tick()
            time.sleep(0.02)

    def keys(self, *chords):
        for chord in chords:
            *modifiers, name = chord.split("+")
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                self.send(kind, key=pygame.key.key_code(name), mod=sum(map(_MODIFIERS.get, modifiers)))
            self.tick()

    def type(self, text):
        self.send(pygame.TEXTINPUT, text=text)
        self.tick()

    def drag(self, first, last, button=1):
        self.send(pygame.MOUSEBUTTONDOWN, pos=first, button=button)
        self.send(
            pygame.MOUSEMOTION, pos=last, rel=(last[0] - first[0], last[1] - first[1]), buttons=(1, 0, 0)
        )
        self.send(pygame.MOUSEBUTTONUP, pos=last, button=button)
        self.tick()

    def click(self, pixel, button=1):
        self.drag(pixel, pixel, button)

    def point(self, pixel):
        self.send(pygame.MOUSEMOTION, pos=pixel, rel=(0, 0), buttons=(0, 0, 0))

    def buttons_fit(self):
        above = self.desk.host.surface.get_rect(height=self.screen.area.top)
        return all(
            above.contains(button.rect) for bar in self.studio.frame.toolbars for button, _ in bar.buttons
        )

    def cell(self, x, y):
        canvas = self.screen.canvas
        return canvas.camera.rect(x, y).move(canvas.area.topleft).center


@pytest.fixture
def sit(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    with ExitStack() as stack:

        def sit(level, mode, text=None, size=SIZE, **options):
            editor = LevelEditor.open(level, **options)
            if text:
                Path("agent.bas").write_text(text)
            source = SourceEditor("agent.bas", editor.level) if text else None
            seat = Seat(stack.enter_context(open_studio(editor, mode, source, size=size)))
            seat.tick(seconds=0)
            return seat

        yield sit
