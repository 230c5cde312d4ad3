; game: pathfinder
; An action takes a frame, and a finished tree starts again.
; frames: turn_left turn_right move_forward turn_left
(prog3 turn_left turn_right move_forward)
