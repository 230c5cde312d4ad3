# game: pathfinder
# A jump takes a frame. Labels may be numbers in any order, or names.
# frames: - turn_right - turn_left - turn_right
30 goto 007
back: turn_left
  goto 7
7 turn_right
goto BACK
