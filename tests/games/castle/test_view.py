import pygame
import pytest

from gpagents.games.castle import GAME
from gpagents.games.drawing.tile_view import SPRITE, map_of
from gpagents.games.drawing.view import view_of


def picture(player, size=(320, 200), **options):
    surface = pygame.Surface(size)
    view_of(GAME, player.level).draw(surface, player.world, **options)
    return pygame.surfarray.array3d(surface).astype(int)


def ahead(player):
    """A patch just above the crosshair."""
    return picture(player)[150:170, 72:82]


def test_the_wall_ahead_has_its_own_texture(play):
    red, _, blue = ahead(play("S.&")).mean((0, 1))
    assert red > 2 * blue
    red, _, blue = ahead(play("S.%")).mean((0, 1))
    assert blue > 2 * red


def test_a_door_hides_an_enemy_until_it_opens(play):
    guarded, empty = play("SD.s", orders=["...>"]), play("SD..")
    assert (ahead(guarded) == ahead(empty)).all()
    assert (ahead(guarded.hold("use", 45)) != ahead(empty.hold("use", 45))).any()


def test_a_push_wall_looks_like_its_neighbours_before_during_and_after(play):
    player = play("&&&&&&", "S.P...", "&&&&&&")
    assert (ahead(player) == ahead(play("&&&&&&", "S.&...", "&&&&&&"))).all()
    for frames in (40, 60, 100):
        red, _, blue = ahead(player.hold("forward use", frames)).mean((0, 1))
        assert red > 1.5 * blue


@pytest.mark.parametrize("size", [(1, 1), (7, 300), (300, 7), (1501, 901)])
def test_any_size_draws_with_senses_and_ghosts(play, size):
    player = play("S..g.", "yD.BV").hold("fire", 30)
    assert picture(player, size, senses=True, ghosts=[(900, 128, 0)]).shape[:2] == size


def test_every_tile_has_its_own_look_in_the_editor(level):
    plan = map_of(GAME, level("S."))
    looks = {pygame.image.tobytes(plan.sprite(tile, SPRITE), "RGBA") for tile in GAME.legend}
    assert len(looks) == len(GAME.legend)
