; game: pathfinder
; Branching is free, and senses the frame in which it runs.
; frames: move_forward move_forward turn_left turn_left move_forward
; steps: wall_ahead,food_ahead,move_forward wall_ahead,food_ahead,move_forward wall_ahead,turn_left
(if (not wall_ahead)
    (if food_ahead turn_right move_forward)
    turn_left)
