"""What a notebook shows."""

import base64
import html
import io
import re
from dataclasses import replace

from PIL import Image

import gpagents

LEVEL = "pathfinder/first-steps"
MARKUP = "<script>alert(1)</script>"


def walker():
    return gpagents.parse_agent("(move_forward)", ".lisp", "pathfinder")


def picture_in(page):
    return Image.open(io.BytesIO(base64.b64decode(re.search('base64,([^"]+)', page)[1])))


def test_a_program_shows_its_whole_source_and_comments_stay_text():
    program = replace(walker(), header=(MARKUP,))
    page = program._repr_html_()
    assert "<script" not in page and "<span" in page
    assert html.unescape(re.sub("<[^>]+>", "", page)).strip() == str(program).strip()


def test_a_level_shows_as_a_picture_under_its_name():
    page = replace(gpagents.load_level(LEVEL), name=MARKUP)._repr_html_()
    assert picture_in(page).format == "PNG"
    assert html.escape(MARKUP) in page


def test_a_level_of_an_unknown_game_shows_the_cause():
    assert "nonesuch" in gpagents.Level("nonesuch", "draft")._repr_html_()


def test_an_episode_plays_inline_and_stays_where_it_was():
    episode = gpagents.replay(walker(), LEVEL, settings={"time_limit": 9})
    episode.advance(1)
    memory = episode.save().memory.tobytes()
    assert picture_in(episode._repr_html_()).n_frames > 1
    assert (episode.frame, episode.save().memory.tobytes()) == (1, memory)


def test_a_long_table_says_that_it_is_cut():
    page = gpagents.run(walker(), LEVEL, seeds=130)._repr_html_()
    assert page.count(f">{LEVEL}</td>") == 100
    assert "first 100 rows of 130" in page
