; game: pathfinder
; An action ends the frame, however many steps are left.
; frames: turn_left turn_right turn_left
steps_per_frame 8
(prog2 turn_left turn_right)
