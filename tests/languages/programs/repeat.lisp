; game: pathfinder
; frames: turn_left turn_right turn_right turn_left turn_right turn_right move_forward turn_left
(prog2 (repeat 2 turn_left (repeat 2 turn_right)) move_forward)
