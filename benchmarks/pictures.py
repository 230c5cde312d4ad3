"""GIFs, the two reports and the web editor, at the usual size and at ten times that."""

import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path

import gpagents
from benchmarks.common.growth import Times, milliseconds, side_by_side
from benchmarks.studio import big_level, large_network, long_program
from gpagents.agents import brain_of
from gpagents.comparing.report import write_report
from gpagents.editor.gif import save_gif
from gpagents.editor.web import write_page
from gpagents.games import get_game
from gpagents.networks.diagram import network_svg
from gpagents.playtesting.examining import examine
from gpagents.playtesting.report import report_page
from gpagents.playtesting.results import Playtested

_IN_THE_PAGE = {
    "open": "readText(); refresh()",
    "draw the whole map": "stage.zoomTo(2)",
    "move the brush": "takeBrush('~'); beginStroke({x: 9, y: 9, z}); moveCursor({x: 30, y: 20, z})",
    "end a stroke": "endStroke()",
    "undo": "travel('undo')",
    "type in the text": "$('text').value += ';'; $('text').oninput({})",
    "resize": "$('width').valueAsNumber += 1; resize(new Event(''))",
}


def megabytes(path: str | Path) -> float:
    return Path(path).stat().st_size / 2**20


def gif(frames: int) -> Times:
    """A walker on a 512 x 512 map, so that every picture differs."""
    level = replace(big_level(), settings={"hunger": "no", "time_limit": str(frames)})
    episode = gpagents.Episode(level, brain_of([gpagents.load_agent(long_program(4))]))
    cost = milliseconds(partial(save_gif, episode, Path("walk.gif")))
    assert episode.frame == frames
    return {"write": cost, "file, MB": megabytes("walk.gif")}


def playtest_report(levels: int) -> Times:
    """Three levels are playtested, and each is shown many times."""
    made = [get_game("platformer2d").generate(seed, 0.5) for seed in range(3)]
    findings = [Playtested(level, examine(level, jobs=1)) for level in made] * (levels // 3)
    cost = milliseconds(lambda: Path("report.html").write_text(report_page(findings), "utf-8"))
    return {"write": cost, "file, MB": megabytes("report.html")}


def compare_report(levels: int) -> Times:
    made = [get_game("pathfinder").generate(seed, 0.3) for seed in range(levels)]
    comparison = gpagents.compare(made, agents=["lisp", "neat"], seeds=2, frames=20_000, jobs=1)
    return {
        "write": milliseconds(partial(write_report, comparison, True)),
        "file, MB": megabytes(comparison.report),
    }


def diagram(links: int) -> Times:
    return {"draw": milliseconds(partial(network_svg, gpagents.load_agent(large_network(links))), 3)}


def web_editor(side: int) -> Times:
    """The browser's times are those of the page's own thread, with layout."""
    from playwright.sync_api import sync_playwright

    times = {"write the page": milliseconds(partial(write_page, big_level(side), "page.html"), 3)}
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(Path("page.html").resolve().as_uri())
        page.wait_for_selector("#palette button")
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable")

        def used() -> float:
            page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return 1000 * next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        for name, script in _IN_THE_PAGE.items():
            before = used()
            page.evaluate(f"{{ {script}; null }}")
            times[name] = used() - before
    return times


def main() -> None:
    side_by_side("a GIF, by the episode's frames", gif, 10_000, 100_000)
    side_by_side("a playtest report, by levels", playtest_report, 30, 300)
    side_by_side("a comparison's report, by levels", compare_report, 10, 100)
    side_by_side("a network's diagram, by links", diagram, 500, 5000)
    if shutil.which("chromium"):
        side_by_side("the web editor, by the map's side", web_editor, 162, 512)
