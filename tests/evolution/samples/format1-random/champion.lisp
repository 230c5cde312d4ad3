; game: ant
; Wins 0 of 1 level
; Made by: gpagents evolve ant/faint --agent lisp --method random --seed 0 --population 12 --keep-going --no-simplify --evaluations 36
(progn
  turn_left
  (if food_ahead turn_left (prog2 turn_left turn_left))
  turn_left
  move_forward)
