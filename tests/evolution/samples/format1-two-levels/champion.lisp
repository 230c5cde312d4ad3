; game: platformer2d
; Wins 0 of 2 levels
; Made by: gpagents evolve platformer2d/gauntlet platformer2d/meadow --agent lisp --seed 0 --population 6 --keep-going --no-simplify --evaluations 150
steps_per_frame 2
decide_every 2
(progn
  start_right
  start_down
  (wait 30)
  (if ceiling_above
      (wait 40)
      (prog2
        (if collide_right stop_right (prog3 stop_down stop_jumping stop_right))
        start_jumping))
  stop_right)
