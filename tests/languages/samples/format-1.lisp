; game: pathfinder
; format: 1
; Frozen: every later gpagents must read this file as the tests say.
steps_per_frame 2
decide_every 3
(if (and food_ahead (not light0) (or (>= stamina 20.5) (< cost_left cost_right)))
    (prog2 (light_on light0) move_forward)  ; eat
    (progn turn_right (wait 3) (light_off light0) turn_left))
