# game: pathfinder
# A check skips one instruction, even if that is another check.
# frames: - turn_left -
check food_ahead
check food_ahead
turn_left
