; game: pathfinder
; Takes the exit or any food beside it, and otherwise the least visited way, the left first.
(if exit_ahead
    move_forward
    (if (or exit_left food_left)
        (prog2 turn_left move_forward)
        (if (or exit_right food_right)
            (prog2 turn_right move_forward)
            (if freshest_left (prog2 turn_left move_forward) (if freshest_ahead move_forward turn_right)))))
