# game: platformer2d
# A wait ends its frame even if steps are left.
# frames: right right right - right
# steps: start_right,wait - - stop_right,wait
steps_per_frame 4
start_right
wait 3
stop_right
wait 1
