; game: pathfinder
; A tree resumes after its last action, without asking again.
; frames: turn_left turn_left turn_right move_forward
(if wall_ahead
    move_forward
    (prog3 turn_left turn_left (prog2 turn_right move_forward)))
