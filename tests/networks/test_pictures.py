from xml.etree.ElementTree import fromstring

import pygame
import pytest

from gpagents.agents import brain_of
from gpagents.editor.studio.panels.network_panel import draw_network
from gpagents.games.drawing.shapes import SENSE_ON
from gpagents.games.vocabulary import Vocabulary, Word
from gpagents.networks.diagram import network_svg
from gpagents.networks.interface import Interface
from gpagents.networks.layout import lay_out
from gpagents.networks.network import Link, Network

SENSORS = tuple(Word("", name=f"<s{index}>") for index in range(275))
WIDE = Interface(Vocabulary("test", SENSORS, controls=(Word("", name="left"),)), tuple(range(275)))
OUTPUT, HIDDEN = 276, 277
LOOPED = Network(WIDE, (Link(7, HIDDEN, 1), Link(OUTPUT, HIDDEN, -2), Link(HIDDEN, OUTPUT, 3)))


def test_the_diagram_shows_linked_inputs_as_text_and_dashes_loops():
    svg = fromstring(network_svg(LOOPED))
    assert [text.text for text in svg.iterfind("{*}text")] == ["<s7>", "hold left"]
    dashed = [line[0].text for line in svg.iterfind("{*}polyline") if line.get("stroke-dasharray") != "none"]
    assert dashed == ["hold left to node 1: -2"]


@pytest.mark.parametrize("links", [(), LOOPED.links, tuple(Link(node, OUTPUT, 1) for node in range(276))])
def test_every_node_is_inside_the_picture(links):
    spots = lay_out(Network(WIDE, links), 300, 200).spots
    assert spots
    assert all(0 < spot.at[0] < 300 and 0 < spot.at[1] < 200 for spot in spots)


def test_the_panel_lights_active_nodes():
    surface, brain, lit = pygame.Surface((300, 200)), brain_of([LOOPED]), []
    for activation in (0, 1):
        brain.memory[OUTPUT] = activation
        draw_network(surface, LOOPED, brain)
        lit.append(pygame.mask.from_threshold(surface, SENSE_ON, (1, 1, 1)).count())
    assert lit[0] == 0 < lit[1]
