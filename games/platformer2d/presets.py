"""Familiar styles of movement. Whatever a style leaves out keeps its default."""

from gpagents.games.settings import preset_setting

# Gathers speed slowly, skids, and bounces high off enemies.
_STOMPER = {
    "run_speed": 9.5,
    "acceleration": 24,
    "air_acceleration": 18,
    "gravity": 60,
    "jump_height": 4.2,
    "fall_speed": 17,
    "bounce_height": 4,
}
# Starts and stops at once. Its jump is short, so it gets about by walls and dashes.
_CLIMBER = {
    "acceleration": 130,
    "air_acceleration": 90,
    "gravity": 100,
    "jump_height": 3.3,
    "fall_speed": 20,
    "ledge_frames": 6,
    "body_height": 1.4,
    "wall_jump": True,
    "dash_distance": 4.5,
}
# Hangs in the air, and jumps once more from there.
_FLOATER = {
    "run_speed": 8,
    "acceleration": 50,
    "air_acceleration": 45,
    "gravity": 28,
    "jump_height": 3.2,
    "fall_speed": 10,
    "ledge_frames": 6,
    "air_jumps": 1,
    "air_jump_height": 2.4,
}
# Tall and slow: it needs corridors that are three tiles high.
_EXPLORER = {
    "run_speed": 6,
    "air_acceleration": 30,
    "climb_speed": 4,
    "gravity": 45,
    "jump_height": 3.4,
    "fall_speed": 18,
    "body_width": 0.9,
    "body_height": 2.6,
    "drop_through": True,
}

PRESET = preset_setting(
    "A style of movement. Any other setting overrides its values.",
    {"standard": {}, "stomper": _STOMPER, "climber": _CLIMBER, "floater": _FLOATER, "explorer": _EXPLORER},
)
