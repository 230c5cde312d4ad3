# game: platformer2d
# Checks and jumps count as steps too.
# frames: right right+jumping - right
steps_per_frame 2
0 check on_ground or not on_ground
1 start_right
2 goto 3
3 start_jumping
4 stop_right
5 stop_jumping
