import pytest

import gpagents
from gpagents import Episode, InputError


@pytest.mark.parametrize(
    "controls", [{"action": 99}, {"action": -2}, {"held": -1}, {"action": 0, "argument": 10**9}]
)
def test_controls_that_the_game_lacks_are_refused(controls):
    episode = Episode(gpagents.load_levels("platformer3d/")[0])
    with pytest.raises(InputError, match="press"):
        episode.press(**controls)
    assert episode.frame == 0


def test_a_bookmark_fits_only_its_own_level():
    large, small = (gpagents.load_level(f"pathfinder/{name}") for name in ("hedge-maze", "first-steps"))
    episode = Episode(large)
    episode.press(action=0)
    Episode(gpagents.load_level("pathfinder/hedge-maze")).restore(episode.save())
    with pytest.raises(InputError, match="another level"):
        Episode(small).restore(episode.save())
