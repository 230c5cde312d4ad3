# game: pathfinder
# frames: - move_forward - - move_forward - - turn_left
while not wall_ahead
move_forward
wend
turn_left
