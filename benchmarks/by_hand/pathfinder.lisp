; game: pathfinder
; Takes the exit or any food beside it, and otherwise compares footprints, the left first.
(if exit_ahead
    move_forward
    (if (or exit_left food_left)
        (prog2 turn_left move_forward)
        (if (or exit_right food_right)
            (prog2 turn_right move_forward)
            (if (and (not wall_left)
                     (or wall_ahead (<= visits_left visits_ahead))
                     (or wall_right (<= visits_left visits_right)))
                (prog2 turn_left move_forward)
                (if (and (not wall_ahead) (or wall_right (<= visits_ahead visits_right)))
                    move_forward
                    turn_right)))))
