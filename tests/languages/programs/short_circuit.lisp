; game: pathfinder
; A condition asks no more than it needs to.
; frames: turn_right
; steps: food_ahead,door_ahead,turn_right
(if (or (and food_ahead wall_left) (not door_ahead) exit_ahead) turn_right turn_left)
