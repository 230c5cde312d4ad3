from PIL import Image

from gpagents.editor.gif import MAX_PICTURES, save_gif
from gpagents.engine.episode import Episode
from gpagents.games.shared.walking import Action
from gpagents.languages.machine import pack
from gpagents.languages.operators import Op
from gpagents.languages.tokens import token
from gpagents.levels.model import Level, Point, grid_of


def corridor(action, **settings):
    level = Level("pathfinder", "corridor", (grid_of(["......"]),), Point(0, 0), Point(5, 0), settings)
    return Episode(level, pack([[token(Op.ACT, action)]]))


def test_a_short_episode_gets_a_picture_a_frame(tmp_path):
    save_gif(corridor(Action.MOVE_FORWARD), tmp_path / "walk.gif")
    with Image.open(tmp_path / "walk.gif") as gif:
        assert gif.n_frames == 6


def test_a_very_long_episode_is_sped_up(tmp_path):
    episode = corridor(Action.TURN_LEFT, max_moves="2000000")
    save_gif(episode, tmp_path / "spin.gif")
    assert episode.frame == 2_000_000
    with Image.open(tmp_path / "spin.gif") as gif:
        assert MAX_PICTURES / 2 < gif.n_frames <= MAX_PICTURES
