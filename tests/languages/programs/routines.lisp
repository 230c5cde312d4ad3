; game: pathfinder
; frames: turn_left turn_right turn_left turn_right move_forward turn_left
(define twice (repeat 2 wiggle))
(prog2 twice move_forward)
(define wiggle turn_left turn_right)
