; game: platformer2d
; Wins 0 of 2 levels
; Made by: gpagents evolve platformer2d/tower platformer2d/gauntlet --agent lisp --seed 0 --population 4 --no-simplify --evaluations 60
(progn start_right start_down start_jumping (wait 30) stop_right)
