; game: ant
; Wins 0 of 1 level
; Made by: gpagents evolve ant/faint --agent lisp --method climb --seed 0 --population 12 --keep-going --no-simplify --evaluations 36
(if food_ahead
    (prog3 move_forward move_forward (if food_ahead turn_left move_forward))
    turn_right)
