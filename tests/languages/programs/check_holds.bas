# game: pathfinder
# A check takes a frame.
# frames: - turn_right - turn_right
check not wall_ahead or wall_ahead
turn_right
