# game: pathfinder
# frames: - - turn_left - - turn_right
let n = n+1
check 10-n*2-3 = -(-3)+2
turn_left
let n = 2*(n -1)
goto skip-it
turn_left
skip-it: turn_right
