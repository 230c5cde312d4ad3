"""A network as an SVG picture, for reports."""

from xml.etree.ElementTree import Element, SubElement, tostring

from gpagents.networks.layout import caption_of, columns_of, lay_out
from gpagents.networks.network import Network

_ROW, _LEAST_HEIGHT, _MOST_HEIGHT = 26, 150, 900


def _add(parent: Element, tag: str, text: str | None = None, **attributes: float | str) -> Element:
    values = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values)
    element.text = text
    return element


def network_svg(network: Network, width: int = 520) -> str:
    """An `<svg>` element whose text takes the page's colour. Pointing at a link shows its weight."""
    height = min(_MOST_HEIGHT, max(_LEAST_HEIGHT, _ROW * (1 + max(map(len, columns_of(network))))))
    layout, name_of = lay_out(network, width, height), network.interface.name_of
    svg = Element(
        "svg",
        {"font-family": "sans-serif", "font-size": f"{layout.label_size:.1f}"},
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=str(width),
        role="img",
    )
    _add(svg, "title", f"A network of {caption_of(network)}")
    for strand in layout.strands:
        line = _add(
            svg,
            "polyline",
            points=" ".join(f"{x:.1f},{y:.1f}" for x, y in strand.points),
            fill="none",
            stroke=f"rgb{strand.colour}",
            stroke_width=0.6 + 2.4 * strand.strength,
            stroke_dasharray="4 3" if strand.recurrent else "none",
            opacity=0.4 + 0.6 * strand.strength,
        )
        source, target, weight = strand.link
        _add(line, "title", f"{name_of(source)} to {name_of(target)}: {weight:.3g}")
    for spot in layout.spots:
        x, y = spot.at
        _add(svg, "circle", cx=x, cy=y, r=layout.radius, fill="#aab2c4", stroke="currentColor")
        if spot.label:
            side, anchor = (-1, "end") if spot.is_input else (1, "start")
            x, y = x + side * (layout.radius + 4), y + layout.label_size / 3
            _add(svg, "text", spot.label, x=x, y=y, text_anchor=anchor, fill="currentColor")
    return tostring(svg, "unicode")
