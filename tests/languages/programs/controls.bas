# game: platformer2d
# Each instruction takes a frame, and controls stay held.
# frames: right right+jumping jumping - right
start_right
start_jumping
stop_right
stop_jumping
