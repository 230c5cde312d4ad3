import numpy as np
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


COLOURS = {tile.char: tile.colour for tile in LEGEND}


def matches(game, char):
    return abs(picture(game).astype(int) - COLOURS[char]).sum(axis=2) < 12


def shows(game, char):
    return matches(game, char).any()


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


def test_a_key_moves_to_the_corner_and_its_door_opens(play):
    game = play("....M. ....M. S.m.MG ######")
    shut = matches(game, "M").sum()
    game.until("right", lambda game: game.world.s.keys)
    assert 0 < matches(game, "M").sum() < shut / 3
    assert matches(game, "m")[:40, :70].any()


def test_a_crumbling_block_goes_and_comes_back(play):
    game = play("S... c... .... .... ####", crumble_seconds=0.2, regrow_seconds=1)
    assert [shows(game.hold("", frames), "c") for frames in (5, 40, 40)] == [True, False, True]


def test_a_broken_block_is_no_longer_drawn(play):
    game = play("B.. ... S.. ###")
    assert shows(game, "B")
    assert not shows(game.hold("jumping", 30), "B")


@pytest.mark.parametrize("char", "%x")
def test_blocks_and_saws_are_drawn_where_they_have_got_to(play, char):
    game = play(f"{char}~~~~ ..... S.... #####")
    first, later = (matches(game.hold("", frames), char).nonzero()[0] for frames in (1, 60))
    assert np.median(later) > first.max()


def test_a_tall_body_is_drawn_at_its_size_in_play_and_as_the_start(play):
    game = play(".... .... .... .S.. ####", preset="explorer")
    view = view_of(GAME, game.level)
    for pixels, zoom in ((picture(game), 48), (pygame.surfarray.array3d(view.picture()), 32)):
        visor_to_boots = np.ptp((abs(pixels.astype(int) - (28, 96, 200)).sum(axis=2) < 12).nonzero()[1])
        assert 2.2 < visor_to_boots / zoom < 2.6


def test_the_coins_left_are_counted_when_they_win(play):
    game = play("So.o ####", finish="coins").until("right", lambda game: game.world.s.score)
    assert view_of(GAME, game.level).status(game.world).endswith("coins left 1")
