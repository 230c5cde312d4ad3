# game: pathfinder
# frames: turn_left turn_left turn_right turn_left
steps_per_frame 4
repeat 2
turn_left
next
turn_right
