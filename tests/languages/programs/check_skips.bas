# game: pathfinder
# A skipped instruction is free.
# frames: - move_forward - move_forward - turn_left
# steps: wall_ahead move_forward wall_ahead
0 check wall_ahead
1 turn_left
2 move_forward
