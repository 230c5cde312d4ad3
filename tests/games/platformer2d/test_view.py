import pygame
import pytest

from gpagents.games.drawing.view import view_of
from gpagents.games.platformer2d import GAME
from gpagents.games.platformer2d.art.tiles import TILES
from gpagents.games.platformer2d.legend import LEGEND


def picture(game, **options):
    surface = pygame.Surface((480, 240))
    view_of(GAME, game.level).draw(surface, game.world, **options)
    return pygame.surfarray.array3d(surface)


def shows(game, char):
    colour = next(tile.colour for tile in LEGEND if tile.char == char)
    return (abs(picture(game).astype(int) - colour).sum(axis=2) < 12).any()


def test_every_tile_but_air_has_a_picture():
    assert {tile.name for tile in LEGEND} - set(TILES) == {"air"}


@pytest.mark.parametrize("char", "oe")
def test_a_coin_taken_or_an_enemy_stomped_is_no_longer_drawn(play, char):
    game = play(f"S#.. .#.. .#.. {char}#.G ####")
    game.level.grids[0][3, 3] = ord("#")
    assert shows(game, char)
    assert not shows(game.hold("", 60), char)


def test_the_sensor_overlay_adds_to_the_picture(play):
    game = play("..w...... S...T#..C ##=~~####").hold("", 30)
    assert (picture(game, senses=True) != picture(game)).any()


def test_the_sensor_overlay_can_be_drawn_on_a_world_that_nobody_plays(play):
    game = play("S... ####")
    built = GAME.build(game.level)
    view_of(GAME, game.level).draw(pygame.Surface((480, 240)), built, senses=True)
    assert built.s.frame == 0
