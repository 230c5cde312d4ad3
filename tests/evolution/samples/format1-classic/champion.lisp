; game: ant
; Wins 0 of 1 level
; Made by: gpagents evolve ant/faint --agent lisp --method classic --seed 0 --population 12 --keep-going --no-simplify --evaluations 36
(progn
  move_forward move_forward turn_right move_forward turn_right move_forward
  move_forward
  (if food_ahead turn_right move_forward)
  turn_left turn_left)
