# game: pathfinder
# frames: turn_left turn_left turn_right turn_left
steps_per_frame 5
repeat 2
gosub spin
next
turn_right
return
spin: turn_left
return
