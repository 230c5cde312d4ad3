"""Verdicts on published games' Tiled maps, each with the `gpagents.toml` that its designer would write.

The physics are those of each game's own code, in tiles and seconds. The facts are model-labelled. Where a
game has several values for one of our settings, the one that helps the player least is used.
"""

import shutil
import tempfile
import time
from pathlib import Path

import gpagents
from benchmarks.common import data

SECONDS = 60

AT_ONCE = "acceleration = 2000\nair_acceleration = 2000"
"""For a game that sets the player's speed outright."""
NO_GRACE = "ledge_frames = 0\nearly_frames = 0"

PROJECTS = {
    "flame": f"""
        [settings]
        run_speed = 6.25
        gravity = 18.75
        jump_height = 3.3
        hop_height = 3.3
        fall_speed = 4.7
        body_width = 1
        body_height = 1
        {AT_ONCE}
        {NO_GRACE}
        [levels."Level1.tmx"]
        goal = [19, 5]
        [levels."Level2.tmx"]
        goal = [29, 9]
    """,
    "hawkthorne": f"""
        [roles]
        "collisions:26-77" = "one_way"
        liquid = "ignore"
        material = "ignore"
        detail = "ignore"
        spawn = "ignore"
        info = "ignore"
        tutorial = "ignore"
        scenetrigger = "ignore"
        welcome_to_hawkthorne = "ignore"
        sprite = "ignore"
        consumable = "ignore"
        "enemytype=turkey" = "enemy"
        [settings]
        run_speed = 12.5
        acceleration = 19.5
        air_acceleration = 19.5
        gravity = 91
        jump_height = 4.27
        hop_height = 1.9
        fall_speed = 25
        climb_speed = 4.2
        body_height = 1.75
        drop_through = true
        ceiling = "closed"
        spring_height = 11.5
        {NO_GRACE}
        [levels."forest.tmx"]
        start = [2, 16]
        goal = [197, 16]
        [levels."black-caverns.tmx"]
        start = [2, 63]
    """,
    "jelly": f"""
        [roles]
        MovingPlatform = "block_platform"
        CircularSaw = "spiky"
        background = "ignore"
        "type=red" = "strong_spring"
        Bird = "winged_walker"
        [settings]
        run_speed = 9.4
        acceleration = 18.75
        air_acceleration = 18.75
        gravity = 45.3
        jump_height = 4.7
        fall_speed = 16.9
        climb_speed = 4.7
        body_height = 0.75
        wall_jump = true
        wall_slide_speed = 5
        wall_push = 3.6
        spring_height = 10.8
        strong_spring_height = 21
        ceiling = "closed"
        platform_speed = 1.56
        {NO_GRACE}
        [levels."level1.tmx"]
        goal = [256, 2]
    """,
    "melon": f"""
        [roles]
        FlyEntity = "winged_walker"
        shapes = "ignore"
        [settings]
        run_speed = 5.1
        gravity = 101
        jump_height = 3.2
        hop_height = 3.2
        fall_speed = 25.7
        air_jumps = 1
        body_width = 1
        drop_through = true
        {NO_GRACE}
        [levels."map1.json"]
        goal = [53, 25]
        [levels."map2.json"]
        goal = [54, 27]
    """,
    "pixel": f"""
        [roles]
        Chicken = "enemy"
        [settings]
        run_speed = 6.25
        gravity = 36.75
        jump_height = 3.6
        hop_height = 3.6
        fall_speed = 18.75
        body_width = 0.875
        body_height = 1.75
        {AT_ONCE}
        {NO_GRACE}
        [levels."Level-01.tmx"]
        goal = [34, 12]
    """,
    "simulozza": f"""
        [roles]
        "blockers=t" = "one_way"
        enemy = "spiky"
        reverse = "ignore"
        [settings]
        run_speed = 4.3
        gravity = 17.1
        jump_height = 1.37
        hop_height = 1.37
        fall_speed = 5.7
        climb_speed = 2.9
        air_jumps = 1
        body_width = 0.71
        body_height = 1.57
        {AT_ONCE}
        {NO_GRACE}
    """,
    "triple-jump": f"""
        [roles]
        Enemies = "spiky"
        [settings]
        run_speed = 11.25
        gravity = 61
        jump_height = 5.1
        hop_height = 5.1
        air_jumps = 2
        body_width = 1.5
        body_height = 1.75
        {AT_ONCE}
        {NO_GRACE}
        [levels."Level_2.tmx"]
        start = [6, 54]
        goal = [172, 53]
        [levels."Level_3.tmx"]
        start = [6, 52]
        goal = [173, 52]
    """,
}


def project_lines(game: str) -> list[str]:
    return ['game = "platformer2d"', *filter(None, map(str.strip, PROJECTS[game].splitlines()))]


def copy_with_project(game: str, scratch: Path) -> Path:
    folder = Path(shutil.copytree(data("shipped") / game, scratch / game, dirs_exist_ok=True))
    (folder / "gpagents.toml").write_text("\n".join([*project_lines(game), ""]), encoding="utf-8")
    return folder


def main() -> None:
    print("| Level | Lines in its game's file | Verdict | Search | CPU in all |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for game in PROJECTS:
            for level in gpagents.load_levels(copy_with_project(game, Path(scratch))):
                began = time.process_time()
                out = Path(scratch, f"{game}-{level.name}")
                [result] = gpagents.playtest(level, out=out, seconds=SECONDS).results
                found, spent = result.finding, time.process_time() - began
                verdict = f"{found.verdict}{': ' * bool(found.depends_on)}{', '.join(found.depends_on)}"
                cells = (f"{game}/{level.name}", len(project_lines(game)), verdict)
                print(
                    "|",
                    *(f"{cell} |" for cell in (*cells, f"{found.seconds:.1f} s", f"{spent:.1f} s")),
                    flush=True,
                )
