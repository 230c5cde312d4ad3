"""What the page is told of a game and of the level format. Its scripts know it as `GAME`."""

import io
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import pygame

from gpagents.editor.documents.level_editor import MARKS, LevelEditor
from gpagents.editor.web.rules import RULES
from gpagents.games.contract import Game
from gpagents.games.drawing.tile_view import GOAL, START, Edge, TileView, map_of
from gpagents.games.legend import BLOCKING_ROLE, Tile
from gpagents.games.settings import YES_NO, Setting, Value, spelt
from gpagents.levels.files import MAX_FILE_BYTES
from gpagents.levels.format import FREE_TEXT_KEYS, LIMIT_PREFIX, MAX_KEYS, TILE_CHARS, VERSION
from gpagents.levels.limits import LIMITS, MAX_COUNT, spelt_limit
from gpagents.levels.lines import MAX_TITLE_LENGTH, MAX_TITLE_LINES
from gpagents.levels.model import MAX_CELLS, MAX_GRIDS, MAX_SIDE, Level
from gpagents.levels.required import MAX_PLACES, REQUIRED_KEY
from gpagents.pages import data_url

_SPRITE = 48
_BACKDROP = 1000
"""The height at which a background is drawn for its colour, so that its scenery stays low."""


def _excuses(game: Game, mark: str) -> list[tuple[str, Value]]:
    """Each setting and value with which a level can do without this mark."""
    return [
        (setting.name, value)
        for setting in game.settings
        for value in ((True, False) if isinstance(setting.default, bool) else setting.choices)
        if mark not in game.marks_needed(Level(game.name, "", settings={setting.name: spelt(value)}))
    ]


def _setting(setting: Setting) -> dict[str, Any]:
    """JSON doesn't tell 1 from 1.0, so the page is told which settings are whole numbers."""
    return {**vars(setting), "expects": setting.expects, "whole": isinstance(setting.default, int)}


def _format() -> dict[str, Any]:
    limits = (
        Setting(name, example, description, high=MAX_COUNT if isinstance(example, int) else 1)
        for name, (example, description) in LIMITS.items()
    )
    return {
        "version": VERSION,
        "freeText": FREE_TEXT_KEYS,
        "tileChars": TILE_CHARS,
        "yesNo": list(YES_NO.items()),
        "titleLines": MAX_TITLE_LINES,
        "longestTitle": MAX_TITLE_LENGTH,
        "placesKey": REQUIRED_KEY,
        "limitPrefix": LIMIT_PREFIX,
        "limits": list(map(_setting, limits)),
        "noLimit": spelt_limit(None),
        "most": {
            "keys": MAX_KEYS,
            "grids": MAX_GRIDS,
            "side": MAX_SIDE,
            "cells": MAX_CELLS,
            "places": MAX_PLACES,
            "bytes": MAX_FILE_BYTES,
        },
    }


def _sheet(view: TileView, tiles: Sequence[Tile]) -> str:
    """A picture with a row for each tile, and a column for each `Edge`."""
    sheet = pygame.Surface((_SPRITE * (Edge.ALL + 1), _SPRITE * len(tiles)), pygame.SRCALPHA)
    for row, tile in enumerate(tiles):
        for edges in range(Edge.ALL + 1):
            sheet.blit(view.sprite(tile, _SPRITE, edges), (_SPRITE * edges, _SPRITE * row))
    picture = io.BytesIO()
    pygame.image.save(sheet, picture, "sheet.png")
    return data_url(picture.getvalue())


def declarations(editor: LevelEditor) -> dict[str, Any]:
    game = editor.game
    view = map_of(game, editor.level)
    tiles = (*game.legend, START, GOAL)
    behind = pygame.Surface((1, _BACKDROP))
    view.draw_background(behind, behind.get_rect())
    return {
        "name": game.name,
        "format": _format(),
        "slots": sorted(editor.slots, key=lambda slot: slot not in MARKS),
        "tiles": [
            {**asdict(tile), "row": row, "blocks": tile.role == BLOCKING_ROLE}
            for row, tile in enumerate(tiles)
        ],
        "settings": list(map(_setting, game.settings)),
        "needs": [(mark, _excuses(game, mark)) for mark in game.marks],
        "hasGoal": game.has_goal,
        "gridsAre": game.grids_are,
        "maxGrids": min(game.max_grids, MAX_GRIDS),
        "rules": RULES[game.name]() if game.name in RULES else None,
        "background": behind.get_at((0, _BACKDROP // 3))[:3],
        "sprite": _SPRITE,
        "sheet": _sheet(view, tiles),
    }
