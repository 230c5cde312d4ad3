# game: pathfinder
# A check on the last line guards the first.
# frames: turn_left turn_right - turn_right -
0 turn_left
1 turn_right
2 check food_ahead
