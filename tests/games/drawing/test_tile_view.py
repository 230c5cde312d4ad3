from dataclasses import replace

import numpy as np
import pygame
import pytest

from gpagents.engine.episode import Episode
from gpagents.games import game_names, get_game
from gpagents.games.drawing.camera import ZOOMS, Camera
from gpagents.games.drawing.tile_view import TileView, map_of
from gpagents.games.drawing.view import view_of
from gpagents.levels.model import Level, Point, grid_of

GRID_GAMES = [name for name in game_names() if get_game(name).legend]
COLOURS = {tile.char: tile.colour for tile in get_game("pathfinder").legend}


def pixels(surface):
    return pygame.surfarray.array3d(surface)


def test_zooming_keeps_the_cell_under_the_pointer():
    camera = Camera(40, 30, 16, (800, 600))
    cell = camera.cell((125, 437))
    for steps in (3, -5, 1):
        camera.zoom_by(steps, (125, 437))
        assert camera.cell((125, 437)) == cell


@pytest.mark.parametrize("at", [-14, 40])
def test_nothing_is_in_sight_far_from_the_grid(at):
    for seen in Camera(at, at, 10, (200, 200)).visible((20, 20)):
        assert list(range(20))[seen.start : seen.stop] == []


def test_following_stops_at_the_edges_and_centres_what_fits():
    camera = Camera(zoom=10, size=(200, 200))
    camera.look_at(1, 1, (100, 5))
    assert (camera.x, camera.y) == (10, 2.5)


@pytest.mark.parametrize("zoom", [zoom for zoom in ZOOMS if zoom >= 1])
def test_each_cell_shows_its_tile_at_any_zoom(zoom):
    grid = np.random.default_rng(0).choice(np.frombuffer(b".#~", np.uint8), (70, 90))
    view, surface = TileView(Level("pathfinder", "noise", (grid,))), pygame.Surface((300, 200))
    view.camera = Camera(87.3, 2.1, zoom, following=False, zoomed=True)
    view.draw_level(surface)
    columns, rows = view.camera.visible((90, 70))
    spots = {(x, y): view.camera.rect(x, y).center for x in columns for y in rows}
    seen = [
        (surface.get_at(at)[:3], COLOURS[chr(grid[y, x])])
        for (x, y), at in spots.items()
        if surface.get_rect().collidepoint(at)
    ]
    assert len(seen) > 3
    assert np.abs(np.diff(np.array(seen), axis=1)).max() <= 6


def test_a_changed_level_is_drawn_changed():
    view = TileView(Level("pathfinder", "two", (grid_of([".."]),)))
    before = pixels(view.picture())
    view.level = replace(view.level, grids=(grid_of([".#"]),))
    changed = (pixels(view.picture()) != before).any(axis=(1, 2))
    assert changed.tolist() == [False] * 32 + [True] * 32


@pytest.mark.parametrize("name", GRID_GAMES)
def test_a_level_that_the_game_would_refuse_is_still_drawn(name):
    game = get_game(name)
    row = "".join(tile.char for tile in game.legend) + "\x7f"
    level = Level(name, "all", (grid_of([row]),), Point(500, 500), settings={"nonsense": "1"})
    picture = map_of(game, level).picture()
    assert picture.size == (32 * len(row), 32)
    assert len(np.unique(pixels(picture).reshape(-1, 3), axis=0)) >= len(game.legend)


@pytest.mark.parametrize("name", ["ant", "pathfinder"])
def test_eaten_food_is_no_longer_drawn(name):
    level = Level(name, "lunch", (grid_of([".f.f."]),), Point(0, 0), Point(4, 0))
    episode = Episode(level)
    episode.press(action=0)
    shown = view_of(episode.game, level).tiles(episode.world, 0, slice(0, 1), slice(0, 5))
    assert shown.tobytes() == b"...f."
