import os
import subprocess
import sys

import numpy as np
import pygame
import pytest

from gpagents.errors import InputError
from gpagents.games.platformer3d.layout import block_of
from gpagents.games.platformer3d.view import VIEW
from gpagents.games.platformer3d.view.camera import Camera
from gpagents.games.platformer3d.view.context import hidden_window
from gpagents.games.platformer3d.view.mesher import CHUNK, Face, Vertex, mesh_chunk
from gpagents.games.records import records
from gpagents.levels.model import Point

SIZE = (160, 90)
ROAD = ("#" * 40, "S.o..e" + "." * 33 + "G")


def faces(level, clear=False):
    vertices = records(Vertex, 1000)
    count = mesh_chunk(block_of(level, 1, 1, 1), (0, 0, 0), clear, records(Face, CHUNK**2), vertices)
    return vertices[:count].reshape(-1, 4)


def test_hidden_faces_are_dropped_but_not_those_behind_glass(level):
    assert len(faces(level("#b b#", "b# #b"))) == 24
    assert (len(faces(level("#++"))), len(faces(level("#++"), clear=True))) == (6, 5)


def test_faces_that_look_alike_are_merged(level):
    box = faces(level("### ###", "### ###"))
    assert len(box) == 6
    assert np.ptp(box["position"], axis=(0, 1)) == pytest.approx((3, 2, 2), abs=0.01)


def test_a_corner_beside_a_cube_is_darker(level):
    (floor,) = (face for face in faces(level("##", "#.")) if (face["position"][:, 2] == 1).all())
    light = dict(zip(floor["position"][:, 0].round().tolist(), floor["colour"][:, 0].tolist(), strict=True))
    assert light[1] < light[2] == 255


@pytest.fixture
def opengl():
    try:
        hidden_window().switch_to()
    except InputError as error:
        pytest.skip(str(error))


def picture(view, w, **options):
    surface = pygame.Surface(SIZE)
    view.draw(surface, w, **options)
    return pygame.surfarray.array3d(surface)


@pytest.mark.usefixtures("opengl")
class TestWithOpenGL:
    def test_sky_is_up_and_everything_asked_for_shows(self, play):
        game = play(*ROAD)
        view, s = VIEW(game.level), game.world.s
        plain = picture(view, game.world)
        red, _, blue = plain[-1, 0].tolist()
        assert blue > red
        assert np.array_equal(plain, picture(view, game.world))
        assert not np.array_equal(plain, picture(view, game.world, senses=True))
        assert not np.array_equal(plain, picture(view, game.world, ghosts=[(s.x, s.y + 60_000, s.z)]))
        assert not np.array_equal(plain, picture(view, game.hold("up", 20).world))

    def test_an_edit_rebuilds_only_its_chunk_and_shows(self, level):
        from gpagents.games.platformer3d.view.graphics import Canvas
        from gpagents.games.platformer3d.view.scene import Scene

        scene, canvas, seen = Scene(level("#" * 40, "." * 40)), Canvas(), set()

        def chunks_built_for_a_new_picture(**options):
            before = scene.terrain.chunks_built
            canvas.begin(SIZE)
            scene.draw(None, Camera(10, 12, 3, heading=-90), (0, 0, *SIZE), **options)
            pixels = canvas.finish()
            assert pixels not in seen
            seen.add(pixels)
            return scene.terrain.chunks_built - before

        assert chunks_built_for_a_new_picture() == 3
        scene.show(level("#" * 40, "." * 8 + "b" + "." * 31))
        assert chunks_built_for_a_new_picture() == 1
        scene.show(level("#" * 40, "." * 8 + "b......+" + "." * 24))
        assert chunks_built_for_a_new_picture() == 2
        assert chunks_built_for_a_new_picture(target=Point(8, 0, 1)) == 0
        scene.set_tints({Point(10, 0, 1): (255, 0, 0, 128)})
        assert chunks_built_for_a_new_picture() == 0
        scene.close()

    def test_picking_finds_the_cube_and_the_cell_before_it(self, level):
        scene = VIEW(level("####", "...#")).scene
        assert scene.pick(Camera(0.5, 0.5, 1.5), 5) == (Point(3, 0, 1), Point(2, 0, 1))
        assert scene.pick(Camera(0.5, 0.5, 1.5, pitch=-90), 5) == (Point(0, 0, 0), Point(0, 0, 1))
        assert scene.pick(Camera(0.5, 0.5, 1.5), 2) is None

    def test_the_camera_stays_out_of_walls(self, play):
        game = play("####", "#S.G", "#...", "####")
        scene = VIEW(game.level).scene
        for camera in (scene.third_person(game.world), scene.chase(game.world)):
            assert camera.x > 1
            assert camera.z < 3


def test_without_opengl_the_message_says_what_to_install():
    script = (
        "import pyglet.lib\n"
        "def missing(*names, **_): raise ImportError(f'Library {names[0]} not found.')\n"
        "pyglet.lib.load_library = missing\n"
        "from gpagents.games.platformer3d.view.context import require_opengl\n"
        "require_opengl()"
    )
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=environment)
    assert "InputError: the 3D view: OpenGL can't be started" in done.stderr
    assert "apt install libgl1-mesa-dri" in done.stderr
